from interface.surface import of_names_in_text, of_python, of_the_command_line, pinned


def test_all_that_was_public_still_is_and_all_that_is_public_is_pinned():
    now, before = dict([*of_python(), *of_the_command_line(), *of_names_in_text()]), pinned()
    assert [f"{name}: {x}" for name, entries in before.items() for x in entries if x not in now.get(name, ())] == []
    new = [f"{name}: {x}" for name, entries in now.items() for x in entries if x not in before.get(name, ())]
    assert new == [], "if these are to stay for good, run python tests/interface/surface.py"
