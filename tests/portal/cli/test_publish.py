import shutil

from portal.accounts.tokens import issue_token
from portal.cli.main import main
from portal.demo.examples.soap import SPECIFICATIONS
from registry.standards.catalogue import claimable
from registry.standards.publishing import NO_BODY
from tests.actors.providers import provider


def test_a_pipeline_publishes_once_and_is_stopped_by_a_breaking_change(
    live_server, tmp_path, capsys
):
    folder = shutil.copytree(SPECIFICATIONS / "files", tmp_path / "files")
    token = issue_token(guild := provider("Guild"), "CI")

    def publish(*options):
        status = main(
            ["publish", str(folder), "--portal", live_server.url, "--token", token, *options]
        )
        return status, "".join(capsys.readouterr())

    status, said = publish()
    assert (status, NO_BODY in said) == (2, True)
    guild.organisations.update(is_body=True)
    assert publish("--draft")[0] == 0
    assert not claimable().exists()
    assert "1.0 is published:" in publish()[1]
    assert "published already, with these very files" in publish()[1]

    (folder / "audition.yaml").write_text("name: File service\nparameters: [account]\n")
    assert "never changes" in publish("--version", "1.0")[1]
    status, said = publish("--version", "2", "--no-breaking")
    assert (status, "breaks services: account is new" in said) == (1, True)
    assert [each.number for each in claimable()] == ["1.0"]
    assert publish("--version", "2")[0] == 0
    assert [each.number for each in claimable()] == ["2", "1.0"]
