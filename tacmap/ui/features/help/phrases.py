"""What a GM might call each command, by the id of its label."""

from functools import lru_cache

from tacmap.text import LANGUAGES, Text, render, t

PHRASES: dict[str, Text] = {
    "file.new": t("phrases.file.new", "new file, new map, blank map, start over"),
    "file.save": t("phrases.file.save", "save game, save campaign"),
    "autosave.versions": t("phrases.autosave.versions", "backup, recover, restore, autosave, crash, lost work"),
    "edit.delete": t("phrases.edit.delete", "remove token, remove figure, delete token"),
    "edit.encounter": t(
        "phrases.edit.encounter", "rule system, change system, house rules, switch rules, darkness, night, time of day"
    ),
    "tool.token": t(
        "phrases.tool.token", "add token, add monster, add enemy, add npc, new figure, new character, spawn"
    ),
    "tool.cover": t("phrases.tool.cover", "wall, draw wall, add wall, door, add door, lock door, crate, tree, smoke"),
    "tool.building": t("phrases.tool.building", "house, room, stairs, build house"),
    "tool.ruler": t("phrases.tool.ruler", "measure, distance, how far"),
    "import.ask": t(
        "phrases.import.ask",
        "load map, add map, background, battlemap, import character, character sheet, gcs, gca, uvtt",
    ),
    "history.copy": t("phrases.history.copy", "duplicate, clone"),
    "tool.scale": t("phrases.tool.scale", "grid size, hex size, resize map, align grid, calibrate"),
    "stamp.type": t("phrases.stamp.type", "mook, minion, stat block, quick npc"),
    "unit.metres": t("phrases.unit.metres", "metric, meters, units"),
    "figure.shoot": t("phrases.figure.shoot", "attack, shoot, next target"),
    "figure.ready": t("phrases.figure.ready", "draw weapon, unjam"),
    "figure.left": t("phrases.figure.left", "facing, rotate, face"),
    "posture.standing": t("phrases.posture.standing", "stand up, get up"),
    "posture.prone": t("phrases.posture.prone", "lie down, knock down, go prone"),
    "side.players": t("phrases.side.players", "make player, make pc, ally, friendly, change side, team"),
    "side.foes": t("phrases.side.foes", "make foe, make enemy, hostile"),
    "side.neutral": t("phrases.side.neutral", "make neutral, bystander, civilian"),
    "figure.hide": t("phrases.figure.hide", "hide, secret, hide token, unhide, reveal token, invisible, ambush"),
    "dress.note": t("phrases.dress.note", "private note, secret note, gm note, reminder"),
    "dress.label": t("phrases.dress.label", "add text, room name, sign"),
    "dress.pen": t("phrases.dress.pen", "pen, draw, doodle, freehand"),
    "dress.grid": t("phrases.dress.grid", "hide grid, grid color, grid opacity"),
    "portrait.choose": t("phrases.portrait.choose", "portrait, token art, token image, token picture, avatar"),
    "turn.end": t("phrases.turn.end", "next turn, pass, skip turn, start fight, start combat, roll initiative"),
    "turn.set_up": t("phrases.turn.set_up", "setup, prepare, move freely, deploy"),
    "turn.earlier": t("phrases.turn.earlier", "initiative, change order, turn order"),
    "turn.later": t("phrases.turn.later", "delay, act later"),
    "record.roll_any": t("phrases.record.roll_any", "roll dice, dice roller, 3d6"),
    "rolls.correct": t("phrases.rolls.correct", "reroll, change roll, fix roll, wrong roll, forgot modifier, luck"),
    "log.export": t("phrases.log.export", "save log, transcript, session report"),
    "scenes.next": t("phrases.scenes.next", "next scene, next map"),
    "scenes.previous": t("phrases.scenes.previous", "previous scene, previous map, last scene"),
    "scenes.go_to": t("phrases.scenes.go_to", "switch scene, change scene, change map"),
    "scenes.take_party": t("phrases.scenes.take_party", "move party, bring party, travel, teleport"),
    "aftermath.end": t("phrases.aftermath.end", "end combat, stop fight, end battle, finish fight"),
    "aftermath.first_aid": t("phrases.aftermath.first_aid", "bandage, medic, heal party, treat wounds"),
    "aftermath.rest": t("phrases.aftermath.rest", "sleep, camp, recover fatigue"),
    "view.fit": t("phrases.view.fit", "fit map, reset view, center, centre, reset zoom"),
    "theme.dark": t("phrases.theme.dark", "dark mode"),
    "theme.light": t("phrases.theme.light", "light mode"),
    "odds.fire_map": t("phrases.odds.fire_map", "hit chance, odds, field of fire"),
    "odds.danger_map": t("phrases.odds.danger_map", "threat, safe spot"),
    "eyes.look": t("phrases.eyes.look", "line of sight, los, what can it see"),
    "spot.roll": t("phrases.spot.roll", "perception, notice, detect"),
    "spot.contest": t("phrases.spot.contest", "stealth, sneak"),
    "fog.name": t("phrases.fog.name", "fog of war, reveal map, reveal room"),
    "fog.again": t("phrases.fog.again", "reset fog"),
    "players.window": t(
        "phrases.players.window", "share screen, second screen, second monitor, player view, projector, tv"
    ),
    "players.curtain": t("phrases.players.curtain", "hide map, blackout, break"),
    "players.ping": t("phrases.players.ping", "point, look here, highlight"),
    "players.go_to": t("phrases.players.go_to", "find token, find figure, locate"),
    "players.copy_picture": t("phrases.players.copy_picture", "screenshot, export image"),
}


@lru_cache(maxsize=256)
def in_every_language(phrases: Text | None) -> tuple[str, ...]:
    """Splits a list of phrases, as each language has it."""
    lists = (render(phrases, language) for language in LANGUAGES) if phrases else ()
    return tuple(each.strip() for listed in lists for each in listed.casefold().split(","))
