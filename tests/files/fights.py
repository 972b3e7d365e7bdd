"""Encounters to save: small ones, and demos after some random play."""

import json
import struct
import zipfile
import zlib
from contextlib import suppress
from functools import cache
from random import Random

from tacmap.assets import resource
from tacmap.files.pictures.store import keep
from tacmap.files.store.saves import load
from tacmap.play.run.perform import END_TURN
from tacmap.play.run.session import Session
from tacmap.play.run.turns import without_tokens
from tacmap.rules.api.action import Action, Gesture
from tacmap.rules.common.weapon_lists import generic_weapons
from tacmap.scene import Picture
from tacmap.schema import InputError, replace
from tacmap.text import t
from tests.playing import encounter_of

DEMOS = {"gurps": "first-fight", "fudge": "fudge", "inquisitor": "inquisitor"}
EDIT = t("test.edit", "Edit")


def png(shade, side=8):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">II5B", side, side, 8, 0, 0, 0, 0))
    rows = (b"\0" + bytes([shade]) * side) * side
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def with_pictures(encounter, pictures, shade=60):
    scene = encounter.scene.with_map(picture=Picture(keep(pictures, png(shade)), (8, 8), (30.0, 30.0)))
    return replace(encounter, scene=scene.with_token(replace(scene.tokens[0], portrait=keep(pictures, png(200)))))


def squad(size, name="Guard"):
    return encounter_of(system="fudge", tokens=[{"name": f"{name} {n}", "hex": [n, 0]} for n in range(size)])


def zipped(path, document, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("encounter.json", json.dumps(document))
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@cache
def demo(system):
    """Everyone also carries two more generic weapons, so that play reaches the rarer rules."""
    encounter = load(resource("demos", f"{DEMOS[system]}.json"), {})[0]
    scene, armoury = encounter.scene, generic_weapons(system)
    for n, token in enumerate(scene.tokens):
        sheet = token.sheets[system]
        more = (armoury[n % len(armoury)], armoury[-1 - n % len(armoury)])
        scene = scene.with_token(token.with_sheet(system, replace(sheet, weapons=(*sheet.weapons, *more))))
    return replace(encounter, scene=scene)


def take_up(session, random):
    """Declares an attack, a move or one of the rule system's offers."""
    scene, system = session.scene, session.system
    actor, other = random.choice(scene.tokens), random.choice(scene.tokens)
    near = (other.hex[0] + random.randint(-2, 2), other.hex[1] + random.randint(-2, 2))
    offers, weapons = system.offers(scene, actor), system.status(scene, actor).weapons
    if offers and (random.random() < 0.4 or not weapons):
        offer = random.choice(offers)
        marks = {"targets": (other.id,)} if offer.picks == "figure" else {"hexes": (near,)} if offer.picks else {}
        action = replace(offer.action, **marks)
    elif random.random() < 0.2 or not weapons:
        action = Action(actor.id, "move", hexes=(near,))
    else:
        marks = {"targets": (other.id,)} if random.random() < 0.7 else {"hexes": (near,)}
        gesture = Gesture(actor.id, random.randrange(len(weapons)), **marks)
        action = system.draft(scene, gesture)
    session.declare(replace(action, force=True))


def play_on(session, random):
    """One random step of a fight."""
    luck = random.random()
    if luck < 0.03 and len(session.scene.tokens) > 2:
        session.commit(EDIT, without_tokens(session.encounter, {random.choice(session.scene.tokens).id}))
    elif luck < 0.2:
        session.declare(Action(0, END_TURN))
    else:
        take_up(session, random)
    with suppress(InputError):
        session.roll("3" if session.question and not session.question.dice and not session.question.choices else "")


def fought(system, seed, steps):
    random = Random(seed)
    session = Session(demo(system), random)
    for _ in range(steps):
        play_on(session, random)
    return session


@cache
def in_mid_attack(system):
    """A fight with a log, something lasting if play leaves one, and an attack whose first roll has been made."""
    random, session = Random(1), fought(system, 1, 6)

    def try_until(reached):
        start = session.history.index
        for _ in range(150):
            session.go_to(start)
            take_up(session, random)
            if session.question is None or session.question.dice:
                session.roll()
            if reached():
                return
        session.go_to(start)

    try_until(lambda: session.scene.effects and not session.pending)
    switches = replace(session.scene.switches, own_dice=("players", "foes"))
    session.commit(EDIT, replace(session.scene, switches=switches))
    try_until(lambda: session.under_way and session.plan.attack)
    assert session.under_way
    return session.encounter
