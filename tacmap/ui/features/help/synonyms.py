"""The other words by which a command may be sought."""

import re
from functools import lru_cache

from tacmap.text import LANGUAGES, Text, render, t

_GROUPS = (
    t("synonyms.undo", "undo, take back, oops, mistake, revert"),
    t("synonyms.delete", "delete, remove, erase, clear"),
    t("synonyms.figure", "token, figure, character, NPC, monster, enemy, foe, opponent, creature"),
    t("synonyms.picture", "picture, image, portrait, art, avatar, photo, background"),
    t("synonyms.cover", "cover, wall, door, window, room, house, building, obstacle"),
    t("synonyms.floor", "floor, level, storey, roof, stairs, upstairs, building"),
    t("synonyms.height", "elevation, height, hill, slope, terrain"),
    t("synonyms.paint", "paint, texture, grass, earth, road, boards, stone, water, terrain"),
    t("synonyms.write", "label, note, text, write, pin, annotation, caption"),
    t("synonyms.pen", "pen, draw, sketch, line, arrow"),
    t("synonyms.ruler", "ruler, measure, distance, range"),
    t("synonyms.fog", "fog, reveal, uncover, vision, explore, sight"),
    t("synonyms.light", "light, lamp, torch, night, dark, darkness"),
    t("synonyms.turn", "turn, initiative, order, round, next"),
    t("synonyms.fight", "fight, combat, battle, encounter"),
    t("synonyms.attack", "attack, shoot, fire, strike, hit"),
    t("synonyms.damage", "damage, hurt, wound, injury, HP, health, heal"),
    t("synonyms.reload", "reload, ammunition, ammo, magazine"),
    t("synonyms.dice", "dice, roll, random"),
    t("synonyms.hide", "hide, hidden, invisible, secret, conceal"),
    t("synonyms.posture", "posture, kneel, crouch, prone, lie down, stand up"),
    t("synonyms.players", "players, share, screen, stream, Discord, present"),
    t("synonyms.curtain", "curtain, freeze, pause, blank"),
    t("synonyms.library", "library, bestiary, compendium, templates"),
    t("synonyms.open", "open, import, load"),
    t("synonyms.save", "save, export, keep"),
    t("synonyms.scene", "scene, location, place"),
    t("synonyms.settings", "settings, options, preferences, rules"),
    t("synonyms.manual", "manual, help, guide, documentation, how to"),
    t("synonyms.keys", "keys, shortcuts, hotkeys, keyboard"),
    t("synonyms.language", "language, Chinese, English, translation"),
    t("synonyms.quit", "quit, exit, leave"),
)


@lru_cache(maxsize=1024)
def other_words(*labels: Text) -> str:
    """Returns a command's labels in every language, with each group of synonyms that has a word in them."""
    english = (render(each, "en").removeprefix("Turn ") for each in labels)  # "Turn left" is not about initiative.
    used = {word.removesuffix("s") for each in english for word in re.findall(r"\w+", each.casefold())}
    groups = (each for each in _GROUPS if used & {w.removesuffix("s") for w in each.english.casefold().split(", ")})
    return " ".join(render(text, language) for text in (*labels, *groups) for language in LANGUAGES)
