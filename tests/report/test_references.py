import re
from pathlib import Path

from harness.plugins.catalog import bibliography, built_in, names


def test_every_citation_has_an_entry_and_every_entry_is_cited():
    groups = ("method", "data", "topology")
    plugins = [built_in(group, name) for group in groups for name in names(group)]
    assert {key for plugin in plugins for key in plugin.about.citation} == {*bibliography()}
    assert not [p.name for p in plugins if p.group != "topology" and not p.about.citation]
    assert all(entry.count("{") == entry.count("}") for entry in bibliography().values())


def test_a_report_cites_what_the_sweep_used(cli):
    settings = ["topology=pair", "method=mvmr,clr@mine", "replicates=2", "--jobs", "1"]
    status, _, error = cli("run", *settings, "--no-tracking", "--out", "out")
    assert status == 0, error
    keys = re.findall(r"^@\w+\{(\w+),", Path("out/tables/references.bib").read_text(), re.M)
    assert keys == ["mendelbench", "sanderson2019", "faith2007", "badsha2019", "oh2024"]
    assert "@article{oh2024" in Path("out/report.html").read_text()
