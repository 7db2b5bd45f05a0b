"""Types and listens in the real window while Whisper drafts: python bench/drafting_live.py [--model NAME]"""

import argparse

import numpy as np
import sizes
import soundfile
from desktop import desktop, wait_for
from editing import Bench, idle
from steady_tone import type_while_playing

from turnscribe.app import api
from turnscribe.formats import scribe

TONE = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="openai/whisper-base")
    args = parser.parse_args()
    with desktop() as folder:
        meeting = api.read(sizes.meeting(folder, 30))
        soundfile.write(
            folder / "tone.wav", 0.3 * np.sin(2 * np.pi * 440 * np.arange(60 * 16000) / 16000), 16000
        )
        segments = [api.Segment(0, api.SECOND // 2, "typist", "a", TONE)]
        segments += [api.replace(segment, text="") for segment in meeting.segments]
        channels = [*meeting.channels.values(), api.Channel(TONE, "tone", path=str(folder / "tone.wav"))]
        (folder / "live.scribe").write_bytes(scribe.write(api.Transcript(segments, (), channels)))
        bench = Bench(folder / "live.scribe")
        editor = bench.editor
        editor.go_to(bench.view.rows[0], play=False)
        bench.view.isolate(TONE)

        def drafted() -> int:
            return sum(bool(segment.draft) for segment in editor.transcript.segments)

        type_while_playing(bench, "at rest", folder / "take")
        editor.settings.engines["draft"] = {"model": args.model}
        bench.window.run("draft_everything")
        wait_for(drafted, idle)
        before = drafted()
        type_while_playing(bench, "drafting", folder / "take", seconds=20)
        print(f"{drafted() - before} drafts arrived meanwhile")
        editor.drafting.close()
        bench.save()
        bench.report(args.model)
        bench.window.close()
        del bench.application


if __name__ == "__main__":
    main()
