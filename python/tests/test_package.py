"""These test the installed wheel. `.ci/python` builds and installs it."""

import pickle
import subprocess
from pathlib import Path

import polars
import pytest

import fightlab

# Any blow kills and the monsters never miss, so by the rules of hitting the hero beats the first
# monster in no fight, and the second in exactly half.
COINS = """
rules = "grinweld"
fights = 20_000
heroes."1.10" = { vit = 1, dex = 101, weapon_mastery = 100, tags.patch = "1.10" }
monsters.'=wall "é",' = { health = 1, power = 1, dex = 99_999, tags.mixed = 1 }
monsters.NA = { health = 1, power = 1, dex = 220, tags = { tier = 2, mixed = "boss" } }
"""
WALL = '=wall "é",'


def scenario(more=""):
    Path("-a b.toml").write_text(COINS + more, encoding="utf-8")
    return fightlab.load("-a b.toml")


def files():
    return [path.name for path in Path().iterdir()]


def test_the_program_starts_and_runs_a_scenario():
    for command in ["init", "run"]:
        subprocess.run(["fightlab", command], check=True)
    assert Path("results/fightlab/report.html").is_file()


def test_a_run_leaves_no_files_and_needs_no_path(monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = scenario().run(fights=1e4, per_fight=True, seed=None, xlsx=False)
    assert [row["win_rate"] for row in result.summary] == [0, pytest.approx(0.5, abs=0.025)]
    assert sum(row["wins"] + row["losses"] for row in result.ttk) == len(result.fights) == 20_000
    assert pickle.loads(pickle.dumps(result)).summary.rows == result.rows
    assert files() == ["-a b.toml"]
    with pytest.raises(AttributeError, match="summary"):
        _ = result.sumary


def test_factors_are_spelt_as_in_a_scenario_and_an_empty_choice_is_refused():
    doubled = scenario().set({"monsters.NA.dex*=": 2}).run(no_files=True).summary
    swept = scenario().run(foe="NA", sweep={"monsters.NA.dex*=": [1, 2]}).summary
    assert doubled.rows[1]["wins"] == swept.rows[1]["wins"] < swept.rows[0]["wins"]
    with pytest.raises(ValueError, match="`hero` is empty"):
        scenario().run(hero=[])


def test_files_are_kept_on_request():
    assert len(scenario().run(out=Path("kept")).summary) == 2
    assert Path("kept/report.html").is_file()
    assert len(scenario().run(out="kept", xlsx=True, foe="NA").summary) == 1
    with pytest.raises(ValueError, match="needs `out`"):
        scenario().run(xlsx=True)


def test_only_the_files_that_the_command_wrote_are_tables():
    expected = list(scenario().run(out="kept").tables)
    for name in ["bestiary", "fights"]:
        Path(f"kept/{name}.csv").write_text('"name","health"\n"rat",5\n')
    assert list(scenario().run(out="kept").tables) == expected
    assert "summary" in expected


def test_columns_keep_their_types_in_rows_pandas_and_polars():
    summary = scenario().run(label="1.10").summary
    expected = {
        "run": ["1.10", "1.10"],
        "hero": ["1.10", "1.10"],
        "hero.patch": ["1.10", "1.10"],
        "foe": [WALL, "NA"],
        "foe.mixed": ["1", "boss"],
        "foe.tier": [None, 2],
        "ttk_p50": [None, 1],
        "ttk_mean": [None, 1.0],
        "timeout_rate": [0.0, 0.0],
    }
    plain = {name: [row[name] for row in summary] for name in expected}
    assert repr(plain) == repr(expected)
    assert summary.to_polars().select(list(expected)).to_dict(as_series=False) == expected
    types = summary.to_polars().select(list(expected)).dtypes
    assert types == [polars.String] * 5 + [polars.Int64] * 2 + [polars.Float64] * 2
    types = summary.to_pandas()[list(expected)].dtypes
    assert list(map(str, types)) == ["string"] * 5 + ["Int64"] * 2 + ["float64"] * 2


def test_a_table_without_rows_keeps_its_columns():
    result = scenario().run(foe="=wall*")
    assert result.summary.types["ttk_mean"] is float
    assert result.health_left.rows == []
    assert "bin_low" in result.health_left.to_pandas()
    assert "bin_low" in result.health_left.to_polars()


def test_changes_make_a_copy_and_take_python_values():
    base = scenario()
    changed = base.set({"monsters.NA.dex": 360, "monsters.NA.tags": {"tier": "2"}})
    changed = changed.set("monsters.NA.dex+=5")
    [row] = changed.run(foe="NA").summary
    assert (row["foe.tier"], row["win_rate"]) == ("2", pytest.approx(0.3, abs=0.02))
    assert base.changes == ()
    for moves in [changed.compare(metric="win_rate"), base.compare(changed, metric=["win_rate"])]:
        assert moves.rows[0]["difference"] == pytest.approx(-0.2, abs=0.02)
    with pytest.raises(ValueError, match="after side"):
        changed.compare(base)


@pytest.mark.parametrize("values", [[220, 365], range(220, 366, 145), "220:365:145"])
def test_a_dictionary_gives_paths_and_values(values):
    rows = scenario().run(foe="NA", sweep={"monsters.NA.dex": values}).summary
    assert [(row["monsters.NA.dex"], round(row["win_rate"], 1)) for row in rows] == [
        (220, 0.5),
        (365, 0.3),
    ]


def test_a_missed_target_is_a_result_and_tuning_meets_it():
    missed = scenario('[[targets]]\nfoe = "NA"\nwin_rate = { min = 0.25, max = 0.35 }')
    verdict = missed.check()
    assert (bool(verdict), verdict.exit_code) == (False, 1)
    assert [(row["foe"], row["status"]) for row in verdict] == [("NA", "failed")]
    tuned = [row for row in missed.tune(vary={"monsters.NA.dex": "100:900"}) if row["path"]]
    assert missed.set({row["path"]: row["after"] for row in tuned}).check().passed
    assert files() == ["-a b.toml"]


def test_weights_have_the_sign_that_the_rules_give():
    [row] = scenario().weights(foe="NA", of="monsters.NA.dex", points=50)
    assert row["weight"] < 0


def test_errors_and_warnings_have_the_programs_words():
    base = scenario()
    with pytest.raises(fightlab.FightlabError, match="did you mean"):
        fightlab.load("-a c.toml")
    with pytest.raises(fightlab.FightlabError, match="dex"):
        base.set("monsters.NA.dxe=1").run()
    with pytest.raises(fightlab.FightlabError, match="--fights"):
        base.run(fihgts=1)
    with pytest.warns(fightlab.FightlabWarning, match="precision") as caught:
        base.run(precision=0.0001)
    assert caught[0].filename == __file__
