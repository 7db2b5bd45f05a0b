import json
import re
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import soundfile
from support.whisper import whisper_model  # noqa: F401

pytest.importorskip("faster_whisper", reason="drafts need turnscribe[drafts]")

from turnscribe.app.engines import EngineError, EngineProcess  # noqa: E402
from turnscribe.core.model import Channel, Segment  # noqa: E402
from turnscribe.core.progress import Cancelled, no_progress  # noqa: E402
from turnscribe.core.time import SECOND, from_seconds  # noqa: E402
from turnscribe.plugins import hub  # noqa: E402
from turnscribe.plugins.api import Job, Recording, Transcript, TurnscribeError  # noqa: E402
from turnscribe.plugins.drafts import Settings, run  # noqa: E402
from turnscribe.plugins.drafts.drafter import known_names  # noqa: E402
from turnscribe.plugins.drafts.model_folder import ORIGINAL, ready_folder  # noqa: E402
from turnscribe.storage.profiles import profile_of  # noqa: E402

DEMO = Path(__file__).parents[3] / "resources" / "demo"
PROFILE = profile_of(Transcript(), DEMO, "ctr")


def job_of(folder, *segments, paths=()):
    channels = [Channel(n, path.stem, path=str(path)) for n, path in enumerate(paths)]
    recording = Recording(folder)
    recording.set_channels(channels)
    return Job(Transcript(segments, channels=channels), recording, PROFILE, folder / "models", no_progress)


@pytest.fixture
def draft(whisper_model, tmp_path):  # noqa: F811
    def drafted(segments, paths):
        job = job_of(tmp_path, *segments, paths=paths)._replace(background=True)
        with closing(job.recording):
            return run(job, Settings(model=whisper_model, segments=[s.id for s in segments])).segments

    return drafted


def test_a_long_segment_is_drafted_to_its_end_and_noise_is_not(draft, tmp_path):
    sound, rate = soundfile.read(DEMO / "mic1.flac", dtype="float32")
    first, last = sound[int(0.6 * rate) : int(4.1 * rate)], sound[int(9.5 * rate) : int(12.1 * rate)]
    noise = np.random.default_rng(1).normal(0, 0.05, 3 * rate)
    long = np.concatenate([first, np.zeros(30 * rate), last])
    soundfile.write(tmp_path / "a.wav", np.concatenate([long, noise, np.zeros(2 * rate)]), rate)
    edges = [from_seconds(len(long) / rate + more) for more in (0, 3, 5, 9)]
    empty = [Segment(*span) for span in zip(edges, edges[1:], strict=False)]
    whole, *rest = draft([Segment(0, edges[0]), *empty], [tmp_path / "a.wav"])
    assert re.search("recording session.*working at the moment", whole.text), whole.text
    assert whole.words[0].end < 2 * SECOND and whole.words[-1].start > 34 * SECOND
    assert rest == empty


@pytest.mark.parametrize(
    "name, script",
    [
        ("common_voice_ar_24206041.mp3", r"[\u0600-\u06ff .]{10,}"),
        ("fleurs_zh_1883_clip5.flac", r"[\u4e00-\u9fff ，。、]+年八月[\u4e00-\u9fff ，。、]+"),
    ],
    ids=["Arabic", "Mandarin"],
)
def test_other_languages_are_detected_and_written_without_digits(draft, data, name, script):
    path = data / "other-languages" / name
    (drafted,) = draft([Segment(0, from_seconds(soundfile.info(path).duration))], [path])
    assert re.fullmatch(script, drafted.text), drafted.text


def test_one_process_answers_many_runs_even_after_a_failure_or_a_cancellation(whisper_model):  # noqa: F811
    items = [Channel(0, "a", path=str(DEMO / "mic1.flac")), asked := Segment(9_544_000, 12_017_000)]
    items.append(typed := Segment(720_000, 4_083_000, text="mine"))
    chosen, news = {"model": whisper_model, "language": "en", "segments": [asked.id, typed.id]}, []

    def cancel(share):
        raise Cancelled

    with EngineProcess("draft") as engine:
        assert "segments" not in engine.describe().parameters
        with pytest.raises(EngineError, match="knows no language english"):
            engine.run(items, PROFILE, chosen | {"language": "English"}, no_progress)
        with pytest.raises(Cancelled):
            engine.run(items, PROFILE, chosen | {"segments": [typed.id]}, cancel)
        drafted, same = engine.run(items, PROFILE, chosen, no_progress, news.append).segments
    assert "working at the moment" in drafted.text and drafted.id == asked.id and same == typed
    assert news == [""]


def test_hints_hold_no_redacted_names_and_no_guesses(tmp_path):
    job = job_of(
        tmp_path,
        Segment(0, 1, text="ask ^Ann or <redact> ^Zelda </redact> about @NATO"),
        Segment(2, 3, text="so ^Zelda said"),
        Segment(4, 5, text="and ^Bobb", draft="whisper-tiny"),
    )
    assert known_names(job, " Harper  Valley,Zelda,,") == ["Harper Valley", "^Ann", "@NATO"]


def test_a_folder_of_pickles_or_damaged_weights_is_refused_and_leaves_nothing(whisper_model, tmp_path):  # noqa: F811
    (own := tmp_path / "own").mkdir()
    (own / "pytorch_model.bin").write_bytes(b"\x80\x02")
    job = job_of(tmp_path)
    with pytest.raises(TurnscribeError, match="holds no Whisper model"):
        ready_folder(str(own), job)
    sizes = dict.fromkeys(["encoder_layers", "decoder_layers"], 1)
    sizes |= dict.fromkeys(["encoder_attention_heads", "decoder_attention_heads"], 1)
    for name in ORIGINAL:
        (own / name).write_text(json.dumps({"model_type": "whisper", **sizes}))
    with pytest.raises(TurnscribeError, match="cannot be converted"):
        ready_folder(str(own), job)
    assert not list(job.models.iterdir())
    with pytest.raises(TurnscribeError, match="neither a folder nor a name"):
        ready_folder(str(tmp_path / "missing"), job)


def test_a_ready_repository_is_kept_as_it_is_and_fetched_once(whisper_model, tmp_path, monkeypatch):  # noqa: F811
    job = job_of(tmp_path)
    (job.models / "unfinished-99999999-x").mkdir(parents=True)
    monkeypatch.setattr(hub, "download", lambda *a: shutil.copytree(whisper_model, a[2], dirs_exist_ok=True))
    folder = ready_folder("lab/ready", job)
    monkeypatch.delattr(hub, "download")
    assert list(job.models.iterdir()) == [folder] == [ready_folder("lab/ready", job)]


def test_a_download_tells_its_size_and_takes_the_layout_that_exists(whisper_model, tmp_path):  # noqa: F811
    news = []
    try:
        hub.download(
            "openai/whisper-tiny", [["model.bin"], ["tokenizer.json"]], tmp_path, no_progress, news.append
        )
    except hub.ModelUnavailable as error:
        pytest.skip(str(error))
    assert news == ["Downloading whisper-tiny, 2 MB"] and (tmp_path / "tokenizer.json").is_file()
