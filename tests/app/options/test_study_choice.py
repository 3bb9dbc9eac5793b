from strooplab.app.options.study_choice import StudyChoice, VoiceChoice


def test_spoken_answers_add_to_a_protocols_table_and_never_undo_it(tmp_path):
    path = tmp_path / "study.toml"
    path.write_text('[voice]\nkeep_audio = false\n[[part]]\nvariant = "confusion"\n')
    spoken = VoiceChoice(voice=True, microphone="USB")
    voice = StudyChoice(str(path), spoken=spoken).load().protocol.voice
    assert (voice.keep_audio, voice.microphone) == (False, "USB")
    assert StudyChoice("stroop").load().protocol.voice is None
