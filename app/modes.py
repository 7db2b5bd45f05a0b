"""The kinds of work. A mode chooses what the side panel offers."""

Panel = dict[str, str]
"""Each heading, with the names of its commands. `tag:` stands for all of the profile's tags."""

MODES: dict[str, Panel] = {
    "Segment": {
        "Automatically": "detect_speech detect_speech_with correct_segments find_speakers",
        "By hand": "tap create_segment split merge_next delete reassign add_speaker",
        "Channels": "inspect_sound align_channels project_annotation hear_findings",
    },
    "Transcribe": {
        "Tags": "tag:",
        "Drafts": "draft_ahead accept_draft next_doubt throw_draft_away",
    },
    "Review": {
        "Everything": "review_pass statistics",
        "The text": "check_file fix_all check_spelling expand_contractions list_names hear_uncertain",
        "The speakers": "verify_speaker verify_by_voice",
        "The sound": "check_silences check_edges review_poor_fits",
    },
    "Adjudicate": {
        "Begin": "compare_versions adjudication_setup",
        "Decide": "resume_adjudication filter_differences type_truth settle_in_bulk prefill_votes",
        "Finish": "write_adjudication adopt_result",
        "Systems": "score pool_systems resume_pooled_review write_corrected_reference",
    },
    "Audit": {
        "Judge": "audit_folder audit_results export_audit",
        "Prepare": "select_clips mix_background clean_up_text choose_keywords",
    },
}
