from typer.main import get_command

from dagster_project.cli import app
from tests.docs.command_reference import PAGE, render_page


def test_the_command_reference_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == render_page(), (
        "Run `python -m tests.docs.command_reference`."
    )


def test_each_command_has_a_section_with_all_its_flags():
    sections = {part.split()[0]: part for part in render_page().split("\n### ")[1:]}
    for name, command in get_command(app).commands.items():
        spellings = [text for one in command.params for text in (*one.opts, *one.secondary_opts)]
        flags = [text for text in spellings if text.startswith("--")]
        assert [flag for flag in flags if flag not in sections[name]] == []
