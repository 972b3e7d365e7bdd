"""The fights that the samples hold, as a GM would type them, and the steps that are played on from each."""

from typing import NamedTuple


class Fight(NamedTuple):
    encounter: dict
    in_hand: dict
    """The attack that is saved after its first roll."""
    first_roll: str
    next_steps: list


def step(actor, action, **fields):
    return {"actor": actor, "action": action, **fields}


def figure(name, at, weapons=(), side="players", sheet=None, **fields):
    """Weapons are names from the system's own list, or a name and changes to it. The players face north."""
    sheet = {"weapons": list(weapons), **(sheet or {})}
    return {"name": name, "hex": at, "side": side, "facing": 0 if side == "players" else 3, "sheet": sheet, **fields}


def foe(name, at, weapons=(), **fields):
    return figure(name, at, weapons, "foes", **fields)


def fight(system, tokens, steps, **fields):
    """Everyone is in a yard with a shut room to the west. Kit starts at its open door, and a van holds a rider."""
    others = {"gurps": {"st": 13}, "fudge": {"dodge": "Great"}, "inquisitor": {"bs": 71}}
    other_sheets = {
        key: {**sheet, "weapons": [{"name": f"Spare {n}"} for n in (1, 2)]}
        for key, sheet in others.items()
        if key != system
    }
    cover = [
        {"name": "Room", "line": [[-12, 1], [-12, -4], [-20, -4], [-20, 8], [-12, 8], [-12, 3]]},
        {"name": "Door", "line": [[-12, 1], [-12, 3]], "material": "wooden_door", "open": True},
        {"name": "Screen", "line": [[-10, 5], [-10, 12]], "material": "high_brick_wall", "injury": 3},
        {"name": "Box", "polygon": [[-19, -3], [-18, -3], [-18, -2]], "material": "crate", "hidden": True},
    ]
    extras = [
        figure("Kit", [-13, 8], other_sheets=other_sheets, notes="Owes money"),
        foe("Lurker", [-20, 12], alias="Shape"),
        foe("Spy", [-21, 16], hidden=True),
        foe("Van", [-5, -12], radius=1),
        foe("Driver 7", [-5, -12], inside="Van", posture="sitting"),
    ]
    walk = [step("Kit", "move", to=[-9, 14], force=True)]
    ground = [{"hex": [-3, 9], "height": 1}]
    scene = {"system": system, "fog": "sight", "cover": cover, "ground": ground, "tokens": [*tokens, *extras]}
    return scene | {"steps": [*walk, *steps], **fields}


DRIVE = step("Van", "move", to=[-5, -11], force=True)
TOUGH = {"hp": 60, "ht": 14, "dodge": 5}
PISTOL, STRONG = "Pistol, 9mm", {"st": 14}


def sure(**answers):
    return {"answers": {"attack": 7, "defense": "none", **answers}}


GURPS_GUNS = Fight(
    fight(
        "gurps",
        [
            figure("Ash", [0, 0], [(PISTOL, {"loaded": 9}), "Carbine", "Revolver, .38"]),
            figure("Bo", [4, -2], [PISTOL, "Sniper rifle"]),
            figure("Cy", [8, -4], [PISTOL, "Submachine gun"]),
            figure("Di", [12, -6], [PISTOL, "Light machine gun"]),
            figure("Ed", [16, -8], [PISTOL, "Assault rifle"]),
            figure("Flo", [20, -10], [PISTOL, "Battle rifle"]),
            foe("Guard 1", [0, -10], [PISTOL], sheet=TOUGH),
            foe("Guard 2", [12, -18], [PISTOL], sheet=TOUGH),
            foe("Guard 3", [16, -20], [PISTOL], sheet=TOUGH),
        ],
        [
            step("Ash", "shoot", weapon="Carbine", target="Guard 1", shots=3, **sure(attack=9)),
            step("Bo", "aim", weapon="Sniper rifle", target="Guard 1"),
            step("Cy", "shoot", weapon="Submachine gun", target="Guard 1", **sure(attack=17, malfunction=10)),
            step("Di", "suppress", weapon="Light machine gun", zones=[[12, -15]]),
            step("Ed", "wait", weapon="Assault rifle", zones=[[16, -19]], shots=2),
        ],
    ),
    step("Flo", "shoot", weapon="Battle rifle", target="Guard 1", shots=2),
    "6",
    [
        step("Guard 2", "move", to=[12, -16]),
        step("Guard 3", "move", to=[16, -19]),
        DRIVE,
        step("Ash", "shoot", target="Guard 1"),
        step("Bo", "shoot", weapon="Sniper rifle", target="Guard 1"),
        step("Cy", "shoot", weapon="Submachine gun", target="Guard 1"),
        step("Cy", "ready", weapon="Submachine gun"),
    ],
)
GURPS_LASTING = Fight(
    fight(
        "gurps",
        [
            figure("Ash", [0, 0], [PISTOL, ("Fragmentation grenade", {"armed": True})]),
            figure("Bo", [10, -5], [PISTOL, ("Molotov cocktail", {"armed": True})]),
            figure("Cy", [15, -7], [PISTOL, ("Molotov cocktail", {"armed": True})]),
            figure("Di", [20, -10], [PISTOL, "Harpoon"], sheet=STRONG),
            figure("Ed", [24, -12], [PISTOL, "Lariat"]),
            figure("Flo", [28, -14], [PISTOL, "Net"], sheet=STRONG),
            figure("Gil", [32, -16], [PISTOL, "Bolas"]),
            figure("Hal", [36, -18], [PISTOL, "Guided missile"], sheet=STRONG),
            figure("Ivy", [70, -35], [PISTOL, "Concussion grenade"]),
            figure("Jo", [44, -22], [PISTOL, "Longbow"], sheet=STRONG),
            foe("Oiled", [15, -12], sheet={**TOUGH, "dr": 5}),
            foe("Whale", [20, -14], sheet=TOUGH),
            foe("Steer", [24, -16], sheet=TOUGH),
            foe("Fish", [28, -17], sheet=TOUGH),
            foe("Rhea", [32, -20], sheet=TOUGH),
            foe("Tank", [36, -520], sheet={"hp": 300, "dr": 200, "sm": 4}),
        ],
        [
            step("Hal", "aim", weapon="Guided missile", target="Tank"),
            step("Ash", "shoot", weapon="Fragmentation grenade", at=[8, -30], **sure(attack=5)),
            step("Bo", "shoot", weapon="Molotov cocktail", at=[10, -12], **sure(duration=30)),
            step("Cy", "shoot", weapon="Molotov cocktail", target="Oiled", **sure(duration=20, damage=4)),
            step("Di", "shoot", weapon="Harpoon", target="Whale", **sure()),
            step("Ed", "shoot", weapon="Lariat", target="Steer", **sure()),
            step("Flo", "shoot", weapon="Net", target="Fish", **sure()),
            step("Gil", "shoot", weapon="Bolas", target="Rhea", location="right_leg", **sure()),
            step("Hal", "shoot", weapon="Guided missile", target="Tank", **sure()),
            step("Ivy", "ready", weapon="Concussion grenade"),
        ],
    ),
    step("Jo", "shoot", weapon="Longbow", target="Rhea"),
    "5",
    [
        step("Fish", "escape"),
        step("Di", "pull"),
        step("Ed", "pull"),
        step("Hal", "guide"),
        step("Ivy", "shoot", weapon="Concussion grenade", at=[70, -55]),
        step("Hal", "guide"),
        *[step("Ash", "pass")] * 3,
    ],
)
FUDGE = Fight(
    fight(
        "fudge",
        [
            figure("Ash", [0, 0], [("Automatic pistol", {"loaded": 9}), "Assault rifle", "Shotgun"]),
            figure("Bo", [4, -2], ["Automatic pistol", "Scoped rifle"]),
            figure("Cy", [8, -4], ["Automatic pistol", "Crossbow"]),
            figure("Ed", [16, -8], ["Automatic pistol", "Repeating rifle"]),
            figure("Flo", [20, -10], ["Automatic pistol", "Submachine gun"]),
            foe("Guard 1", [0, -10], ["Automatic pistol"], sheet={"ddf": 5}),
            foe("Guard 3", [16, -22], ["Automatic pistol"]),
        ],
        [
            step("Ash", "shoot", weapon="Assault rifle", target="Guard 1"),
            step("Bo", "aim", weapon="Scoped rifle", target="Guard 1"),
            step("Cy", "shoot", weapon="Crossbow", target="Guard 1"),
            step("Ed", "watch", weapon="Repeating rifle", zones=[[16, -19]]),
        ],
        fog="manual",
    ),
    step("Flo", "shoot", weapon="Submachine gun", target="Guard 1"),
    "2",
    [
        step("Guard 3", "move", to=[16, -19]),
        DRIVE,
        step("Ash", "shoot", target="Guard 1"),
        step("Bo", "shoot", weapon="Scoped rifle", target="Guard 1"),
        step("Cy", "shoot", weapon="Crossbow", target="Guard 1"),
        step("Cy", "ready", weapon="Crossbow"),
    ],
)
INQUISITOR = Fight(
    fight(
        "inquisitor",
        [
            figure("Ash", [0, 0], [("Revolver", {"loaded": 4}), "Assault rifle", "Laser pistol"]),
            figure("Bo", [4, -2], ["Revolver", "Hunting rifle"]),
            figure("Cy", [8, -4], ["Revolver", ("Drum-fed rocket rifle", {"jammed": 2})]),
            figure("Di", [12, -6], ["Revolver", ("Laser rifle", {"loaded": 41})], sheet={"in_hand": 1}),
            figure("Ed", [16, -8], ["Revolver", "Automatic pistol"]),
            figure("Flo", [20, -10], ["Revolver", "Assault rifle"]),
            foe("Guard 1", [0, -10], ["Revolver"], sheet={"t": 200, "nv": 200}),
            foe("Guard 3", [16, -23], ["Revolver"]),
        ],
        [
            step("Ash", "shoot", weapon="Assault rifle", target="Guard 1", mode="semi", shots=4),
            step("Bo", "aim", weapon="Hunting rifle", target="Guard 1"),
            step("Di", "damage", location="right_arm", amount=8, answers={"grip": 99}),
            step("Ed", "overwatch", weapon="Automatic pistol", at=[16, -19]),
        ],
        pointy=True,
    ),
    step("Flo", "shoot", weapon="Assault rifle", target="Guard 1", mode="semi", shots=4),
    "2",
    [
        step("Guard 3", "move", to=[16, -19]),
        DRIVE,
        step("Ash", "shoot", target="Guard 1"),
        step("Bo", "shoot", weapon="Hunting rifle", target="Guard 1"),
        step("Cy", "shoot", weapon="Drum-fed rocket rifle", target="Guard 1"),
        step("Cy", "ready", weapon="Drum-fed rocket rifle"),
        step("Di", "pick_up"),
        step("Di", "shoot", weapon="Laser rifle", target="Guard 1"),
    ],
)
FIGHTS = {"gurps-guns": GURPS_GUNS, "gurps-lasting": GURPS_LASTING, "fudge": FUDGE, "inquisitor": INQUISITOR}
