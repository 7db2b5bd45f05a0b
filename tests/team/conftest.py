from support.postgres import lab, postgres, server_lab  # noqa: F401
