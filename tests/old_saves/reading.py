"""What a GM would see in a sample and could do with it, by names and places and never by ids or indexes.

When the program's insides change, this module changes with them. What is recorded beside the samples does not.
"""

import hashlib
import io
import json
import zipfile
from contextlib import redirect_stdout
from random import Random

from msgspec.structs import asdict

from tacmap.cli import main
from tacmap.files.store.autosaves import Autosaves
from tacmap.files.store.library import Library
from tacmap.files.store.saves import load, save
from tacmap.files.store.settings import load_settings
from tacmap.geometry.hexes import disc
from tacmap.play.run.session import Session
from tacmap.rules.api.registry import system_named
from tacmap.scene import Scene
from tacmap.text import render
from tacmap.views.players import player_frame, public_log

SEED = 7


def plain(value):
    return json.loads(json.dumps(value))


def run(path, *flags):
    """What `tacmap run --json` prints."""
    with redirect_stdout(io.StringIO()) as printed:
        assert main(["run", str(path), "--json", "--seed", str(SEED), *map(str, flags)]) == 0, printed.getvalue()
    return json.loads(printed.getvalue())


def with_steps(path, steps, out):
    """A copy of a save, with steps for `tacmap run` to play."""
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(out, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, json.dumps(json.loads(data) | {"steps": steps}) if name == "encounter.json" else data)
    return out


def _picture(digest, pictures):
    return hashlib.sha256(pictures[digest]).hexdigest()[:12] if digest else None


def _weapon_names(sheet):
    return {weapon.id: weapon.name for weapon in sheet.weapons}


def _figure(scene, token, pictures):
    status, sheet = system_named(scene.system).status(scene, token), token.sheets[scene.system]
    names, aim = _weapon_names(sheet), getattr(sheet, "state", sheet).aim
    return {
        "place": [*token.hex, token.facing, token.posture],
        "who": [token.side, token.alias, token.hidden, token.notes],
        "health": render(status.health_figure),
        "conditions": token.conditions,
        "weapons": [[chip.name, chip.state and render(chip.state), chip.usable] for chip in status.weapons],
        "in_hand": names[status.in_hand] if names else None,
        "aim": aim and [names[aim.weapon], scene.token(aim.target).name],
        "carries": [rider.name for rider in scene.occupants(token)],
        "portrait": _picture(token.portrait, pictures),
        "other_sheets": {
            key: [*_weapon_names(each).values()] for key, each in token.sheets.items() if key != scene.system
        },
    }


def _effect(scene, effect):
    fields, owner = asdict(effect), scene.token(effect.owner)
    found = {"kind": effect.kind, "owner": owner.name}
    found |= {key: fields[key] for key in ("at", "hex", "centre", "what", "seconds", "left") if key in fields}
    found |= {key: scene.token(fields[key]).name for key in ("holder", "thrower", "target") if fields.get(key)}
    if "hexes" in fields:
        found["hexes"] = " ".join(f"{q},{r}" for q, r in sorted(effect.hexes))
    if isinstance(weapon := fields.get("weapon"), int):
        found["weapon"] = _weapon_names(owner.sheets[scene.system])[weapon]
    elif weapon:
        found["weapon"] = weapon.name
    if fields.get("weapon_id", -1) != -1:
        carrier = scene.token(fields.get("thrower") or effect.holder)
        found["from_weapon"] = _weapon_names(carrier.sheets[scene.system])[effect.weapon_id]
    return found


def _hexes_of(scene, mask):
    """The hexes within 30 of the origin, as each column's runs: "q:first..last"."""
    hexes = sorted(disc((0, 0), 30))
    held = {at for at, holds in zip(hexes, mask.holds(scene.grid.centres(hexes)), strict=True) if holds}
    firsts, lasts = ([(q, r) for q, r in sorted(held) if (q, r + step) not in held] for step in (-1, 1))
    return " ".join(f"{q}:{first}..{last}" for (q, first), (_, last) in zip(firsts, lasts, strict=True))


def seen(encounter, pictures):
    scene, session = encounter.scene, Session(encounter)
    action, active = session.action, scene.find(encounter.turn.active)
    actor = action and scene.token(action.actor)
    return plain(
        {
            "map": [
                _picture(scene.picture.hash, pictures),
                scene.picture.yards,
                scene.grid.pointy,
                scene.knowledge.fog,
            ],
            "ground": list(scene.ground.items()),
            "cover": [[c.name, c.material, c.points, c.top, c.open, c.hidden, c.injury] for c in scene.cover],
            "figures": {token.name: _figure(scene, token, pictures) for token in scene.tokens},
            "effects": [_effect(scene, effect) for effect in scene.effects],
            "turn": [encounter.turn.round, active and active.name],
            "log": [render(line.text) for line in encounter.log],
            "players_log": [render(line.text) for line in public_log(encounter)],
            "players_see": [token.name for token in player_frame(encounter).map.tokens],
            "explored": _hexes_of(scene, scene.knowledge.explored),
            "revealed": _hexes_of(scene, scene.knowledge.revealed),
            "met": [scene.token(each).name for each in scene.knowledge.met],
            "left_open": [scene.find_cover(each).name for each in scene.knowledge.left_open],
            "attack_in_hand": action
            and {
                "by": actor.name,
                "weapon": _weapon_names(actor.sheets[scene.system])[action.weapon],
                "targets": [scene.token(each).name for each in action.targets],
                "next_roll": session.question.purpose,
            },
        }
    )


def opened(path):
    pictures = {}
    return load(path, pictures)[0], pictures


def _results(printed):
    """The part of a run that is dice and their outcome. Later releases may print more, and word refusals anew."""
    steps = [
        {
            "refused": bool(step["refused"]),
            "rolls": [[roll[key] for key in ("for", "by", "on", "dice", "need", "total")] for roll in step["rolls"]],
            "hits": [[hit[key] for key in ("on", "location", "injury")] for hit in step["hits"]],
        }
        for step in printed["steps"]
    ]
    keys = ("hex", "posture", "conditions", "ammo", "hp", "wounds", "injury_total")
    tokens = {name: {key: each[key] for key in keys if key in each} for name, each in printed["tokens"].items()}
    return {"steps": steps, "tokens": tokens}


def played_on(encounter, pictures, steps, folder):
    """Finishes the attack in hand, as Enter would, and then has `tacmap run` play the steps."""
    session = Session(encounter, Random(SEED))
    session.roll(everything=True)
    assert session.action is None
    rolls = [[question.purpose, question.need, answer] for question, answer in session.history.present.resolved.asked]
    save(finished := folder / "finished.tacmap", session.encounter, pictures)
    return plain(
        {
            "attack_rolls": rolls,
            "after_the_attack": _results(run(finished))["tokens"],
            **_results(run(with_steps(finished, steps, folder / "next.tacmap"))),
        }
    )


def autosaved(home):
    """Every version, newest first: how it is listed, its encounter and its pictures."""
    autosaves = Autosaves(home / "autosaves")
    for version in autosaves.versions():
        about, pictures = version.about, {}
        listed = [version.when.isoformat(), about.origin.name, render(about.step), about.unsaved, about.round]
        yield listed, autosaves.read(version, pictures), pictures


def library_entries(home):
    library = Library(home)
    library.load()
    assert not library.troubles
    entries = []
    for entry in library.entries:
        found = {"kind": entry.kind, "system": entry.system, "name": entry.item.name, "origin": entry.origin}
        if entry.kind == "figure":
            found |= _figure(Scene(entry.system, tokens=(entry.item,)), entry.item, library.portraits)
        elif entry.kind == "weapon":
            found |= {key: getattr(entry.item, key, None) for key in ("damage", "odf", "range", "bands", "shots")}
        else:
            found |= {"material": entry.item.material, "height": entry.item.top}
        entries.append(found)
    return plain(entries)


def settings():
    """Those of TACMAP_HOME."""
    return plain(asdict(load_settings()))
