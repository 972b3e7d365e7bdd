"""Small files in each format, and the means to import them."""

import base64
import json
import struct
import tempfile
from pathlib import Path

from tacmap.files.importers.detect import import_file
from tacmap.text import render


def imported(content, name="sample.dat", pictures=None, **options):
    data = json.dumps(content) if isinstance(content, dict) else content
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return import_file(path, {} if pictures is None else pictures, **options)


def sheet(content):
    return imported(content).tokens[0].sheets["gurps"]


def said(texts):
    return "\n".join(map(render, texts))


def png(width, height):
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII5B4x", 13, b"IHDR", width, height, 8, 2, 0, 0, 0)


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def vtt(**fields):
    return {
        "format": 0.3,
        "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 10, "y": 8}, "pixels_per_grid": 50},
        "line_of_sight": [points((1, 1), (9, 1))],
        "image": base64.b64encode(png(500, 400)).decode(),
        **fields,
    }


def mode(damage="2d+2 pi", level=13, skill="Guns", **fields):
    return {
        "id": "W1",
        "accuracy": "2",
        "range": "150/1,850",
        "rate_of_fire": "3",
        "shots": "15+1(3)",
        "strength": "9",
        "defaults": [{"type": "dx", "modifier": -4}, {"type": "skill", "name": {"compare": "is", "qualifier": skill}}],
        "calc": {"level": level, "damage": damage},
        **fields,
    }


def gear(name, *modes, **fields):
    return {"description": name, "quantity": 1, "equipped": True, "weapons": list(modes), **fields}


def bonus(attribute, amount=1, **fields):
    return {"type": "attribute_bonus", "attribute": attribute, "amount": amount, **fields}


def place(part, label, rolls="-", penalty=0, **dr):
    return {"id": part, "table_name": label, "hit_penalty": penalty, "calc": {"roll_range": rolls, "dr": dr}}


def humanoid(**dr):
    labels = ["Eye", "Skull", "Face", "Right Leg", "Right Arm", "Torso", "Groin", "Left Arm", "Left Leg"]
    parts = [(label.split()[-1].lower(), label) for label in (*labels, "Hand", "Foot", "Neck", "Vitals")]
    return [place(part, label, **dr.get(part, {"all": 2 * (part == "skull")})) for part, label in parts]


def gcs(hp_now=12, locations=None, **fields):
    values = {"st": 11, "dx": 12, "iq": 10, "ht": 12, "basic_speed": 6, "basic_move": 6}
    return {
        "version": 5,
        "id": "A1",
        "profile": {"name": "Scout", "tech_level": "7"},
        "settings": {"body_type": {"roll": "3d", "locations": locations or humanoid()}},
        "attributes": [
            *({"attr_id": key, "calc": {"value": value}} for key, value in values.items()),
            {"attr_id": "separator"},
            {"attr_id": "hp", "calc": {"value": 12, "current": hp_now}},
        ],
        "equipment": [gear("Pistol", mode())],
        "calc": {"basic_lift": "24 lb", "dodge": [9, 8, 7, 6, 5], "move": [6, 4, 3, 2, 1]},
        **fields,
    }


def first_version():
    bow = {
        "type": "ranged_weapon",
        "damage": {"type": "imp", "st": "thr", "base": "1"},
        "range": "×15/×20",
        "shots": "1(2)",
        "defaults": [{"type": "DX", "modifier": -5}, {"type": "Skill", "name": "Bow"}],
    }
    bolt = {"type": "ranged_weapon", "damage": {"type": "burn", "base": "1d", "armor_divisor": 2}, "range": "10/100"}
    talent = {"type": "skill_bonus", "amount": 1, "per_level": True, "name": {"compare": "is", "qualifier": "bow"}}
    coat = [{"type": "dr_bonus", "amount": 2, "location": part} for part in ("torso", "arms")]
    return {
        "type": "character",
        "version": 1,
        "profile": {"body_type": "humanoid"},
        "ST": 10,
        "DX": 13,
        "IQ": 9,
        "HT": 11,
        "HP_adj": 2,
        "per_adj": 1,
        "advantages": [
            {"name": "Combat Reflexes", "features": [{"type": "attribute_bonus", "attribute": "dodge", "amount": 1}]},
            {"name": "Talent", "levels": "2", "features": [talent]},
            {"name": "Bolt", "levels": "3", "weapons": [bolt]},
        ],
        "skills": [{"name": "Bow", "difficulty": "DX/A", "points": 8}],
        "equipment": [
            gear("Bow", bow, weight="2 lb"),
            gear("Coat", features=coat, weight="10 kg", notes="Flexible. DR+3 vs. cutting."),
        ],
    }


def _score(name, value):
    return f"<trait><name>{name}</name><score>{value}</score></trait>"


GCA = f"""<?xml version="1.0" encoding="utf-8"?>
<gca5 xmlns="gca5"><character><name>Raider</name><currentloadout>Field</currentloadout>
<body><bodyitem><name>Torso</name><dr>0</dr></bodyitem></body>
<traits>
<attributes>{_score("ST", 10)}{_score("DX", 12)}{_score("IQ", 9)}{_score("HT", 11)}{_score("Hit Points", 13)}
{_score("Basic Speed", "5,75")}{_score("Basic Move", 5)}{_score("Dodge", 9)}{_score("Basic Lift", 20)}</attributes>
<advantages><trait><name>Night Vision</name><level>4</level></trait></advantages>
<spells><trait><name>Spark</name><attackmodes><attackmode><rangemax>50</rangemax><chardamage>~1d</chardamage>
<chardamtype>burn</chardamtype><charskillscore>12</charskillscore></attackmode></attackmodes></trait></spells>
<equipment><trait><name>Rifle</name><count>1</count><attackmodes>
<attackmode><name>Butt</name><chardamage>1d</chardamage></attackmode>
<attackmode><rangemax>formula</rangemax><charrangehalfdam>500</charrangehalfdam><charrangemax>3000</charrangemax>
<chardamage>5d</chardamage><chararmordivisor>2</chararmordivisor><chardamtype>pi</chardamtype><characc>4</characc>
<charrof>3</charrof><charshots>n/a</charshots><charmalf>16</charmalf><charskillscore>14</charskillscore></attackmode>
</attackmodes></trait></equipment></traits>
<loadouts><loadout><name>Field</name><weight>30</weight><body><bodyitem><name>Skull</name><dr>6</dr></bodyitem>
<bodyitem><name>Torso</name><dr>4/2*</dr></bodyitem></body></loadout></loadouts>
</character></gca5>"""
