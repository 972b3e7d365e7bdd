"""A Binding, such as a web, taking hold: of its victim and, if it is sticky, of whoever touches him."""

from tacmap.rules.engine.resolution import Resolution
from tacmap.rules.gurps.combat.maneuvers import binding_on
from tacmap.rules.gurps.harm.falling import lose_aim
from tacmap.rules.gurps.model.effects import Snare
from tacmap.rules.gurps.tables import MELEE
from tacmap.scene import Scene, Token
from tacmap.schema import replace
from tacmap.text import t


def bind(resolution: Resolution, victim_id: int, st: int, by: Token | None = None, sticky: bool = False) -> None:
    """Holds a figure in a Binding of this ST, or adds a layer to the one that holds it."""
    victim = resolution.token(victim_id)
    old = binding_on(resolution.scene, victim)
    for stale in [
        each for each in resolution.scene.effects_of(Snare) if (each.owner, each.what) == (victim_id, "binding")
    ]:
        resolution.swap_effect(stale, None)
    held = Snare(victim_id, "binding", hp=max(st, old.hp + 1) if old else st, dr=max(st // 3, old.dr if old else 0))
    resolution.add_effect(replace(held, thrower=by.id if by else None, sticky_s=MELEE.sticky_seconds if sticky else 0))
    resolution.put(lose_aim(victim).with_conditions("entangled", "grappled"))
    resolution.log_public(t("gurps.entangled", "{who} is entangled.", who=victim.ref))
    resolution.log_gm(t("gurps.binding.holds", "The binding holds with ST {st}.", st=held.hp), "result")


def would_stick(scene: Scene, toucher: Token, touched: Token) -> Snare | None:
    """The sticky Binding that would catch one figure for touching another. Its maker is safe from it."""
    web = binding_on(scene, touched)
    return web if web and web.sticky_s and web.thrower != toucher.id and not binding_on(scene, toucher) else None


def touch(resolution: Resolution, toucher_id: int, touched_id: int) -> None:
    """Binds a figure that has touched the victim of a sticky Binding."""
    toucher = resolution.token(toucher_id)
    if web := would_stick(resolution.scene, toucher, resolution.token(touched_id)):
        resolution.log_public(t("gurps.binding.sticks", "{who} sticks to the binding.", who=toucher.ref))
        bind(resolution, toucher_id, web.hp)


def dry_out(resolution: Resolution, token_id: int) -> None:
    """Takes a second from the time for which the Binding on a figure is sticky."""
    if (web := binding_on(resolution.scene, resolution.token(token_id))) and web.sticky_s:
        resolution.swap_effect(web, replace(web, sticky_s=web.sticky_s - 1))
