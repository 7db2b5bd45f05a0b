from contextlib import closing

import numpy as np
import soundfile

from turnscribe.plugins.api import Channel, Recording
from turnscribe.plugins.sad.doubts import Claim, strike_out


def test_only_doubtful_sounds_are_heard_and_only_rejected_ones_go(tmp_path):
    soundfile.write(path := tmp_path / "mic.wav", np.random.default_rng(0).normal(0, 0.1, 160000), 16000)
    probability, voicing = np.zeros((2, 500))
    probability[0:30] = probability[100:130] = probability[300:400] = 1
    voicing[100:110] = voicing[300:400] = 0.6
    answers = [0.4, 0.95]
    with closing(Recording(tmp_path)) as recording:
        recording.set_channels([Channel(0, path=str(path))])
        claim = Claim(0, probability, voicing, 0)
        strike_out([claim], recording, lambda blocks: np.array([answers.pop(0)]), lambda share: None)
    assert not answers
    assert probability[:30].max() < 0.25 and probability[100:130].min() == probability[300:400].min() == 1
