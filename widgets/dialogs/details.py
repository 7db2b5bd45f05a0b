"""The details of a speaker, a channel or a segment."""

from PyQt6.QtWidgets import QCheckBox, QLineEdit, QWidget

from ...core.model import Channel, Speaker, replace
from ...core.text import clean
from ...core.time import from_seconds, to_seconds
from ...core.transcript import Transcript
from ..labels import channel_name
from .form import Form

LOUDEST_DB = 40


def ask_speaker(parent: QWidget, title: str, transcript: Transcript, speaker: Speaker) -> Speaker | None:
    form = Form(parent, title)
    name = form.add("&Name", QLineEdit(speaker.name))
    name.selectAll()
    sex = form.choice(
        "&Sex", {"": "Not known", "female": "Female", "male": "Male", "child": "Child"}, speaker.sex
    )
    native = form.choice("Nati&ve speaker", {None: "Not known", True: "Yes", False: "No"}, speaker.native)
    microphones = {channel.id: channel_name(channel) for channel in transcript.ordered_channels()}
    home = form.choice("Home &microphone", {None: "None", **microphones}, speaker.channel)
    if not form.ask():
        return None
    return replace(
        speaker,
        name=name.text(),
        sex=sex.currentData(),
        native=native.currentData(),
        channel=home.currentData(),
    )


def ask_channel(parent: QWidget, channel: Channel) -> Channel | None:
    form = Form(parent, "Channel settings", channel.path)
    name = form.add("&Name", QLineEdit(channel_name(channel)))
    gain = form.number("&Gain", channel.gain, -LOUDEST_DB, LOUDEST_DB, "dB", 1)
    offset = form.number("O&ffset", to_seconds(channel.offset), -86_400, 86_400, "s", 6)
    offset.setToolTip("The time in this channel's file at which the transcript begins.")
    hidden = form.add("", QCheckBox("&Hide this channel"))
    hidden.setChecked(channel.hidden)
    if not form.ask():
        return None
    return replace(
        channel,
        name=clean(name.text()).strip(),
        gain=gain.value(),
        offset=from_seconds(offset.value()),
        hidden=hidden.isChecked(),
    )
