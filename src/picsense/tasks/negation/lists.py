"""The other items of a list whose first or last is denied."""

from collections.abc import Iterator

from picsense.tasks.negation.clauses import TRIGGERS, Clause, Token
from picsense.tasks.negation.predicates import (
    begins_a_noun_phrase,
    is_a_named_act,
    is_verb_final,
    predicate,
    words_after,
)


def listed_after(
    trigger: Token, heads: list[Token], clause: Clause, later: list[Clause], leads: bool
) -> Iterator[Token]:
    """The other acts of "do not kick, shout or run away".

    `leads` says that the clause is an "if" at the start, so that a main clause is yet to come.
    """
    head, waiting = heads[-1], list[Token]()
    # A finite verb has its own "no", but infinitives share one: "no puedo gritar y correr".
    own = [*heads[:-1], *clause.tokens]
    is_shared = "before" not in trigger.roles or any(
        each.roles & {"auxiliaries", "passing"} for each in own if each is not head
    )
    is_bare = head is clause.tokens[-1] or not head.is_content
    for number, item in enumerate(later):
        if item.opener in ("", "ends") or _is_a_clause(item):
            break
        found = _parallel(head, item, is_bare, "narrow" not in trigger.roles)
        if item.opener == "additions":
            is_alike = all(_is_like(head, each) for each in found)
            is_pair = is_bare and is_shared and not _has_an_object(found, item)
            if not (is_alike and (is_pair or waiting or _is_governed(trigger, item))):
                return
        if item.opener != "comma" and leads and waiting and not later[number + 1 :]:
            return
        waiting += found
        is_bare = item.tokens[-1] in found
        if item.opener != "comma":
            yield from waiting
            waiting = []
            if any(each.opener == "comma" for each in later[number + 1 : number + 2]) and leads:
                return
    if len(waiting) > 1 and is_bare and not leads:  # "No running, jumping, pushing."
        yield from waiting


def _is_a_clause(item: Clause) -> bool:
    """Whether it has a subject, an auxiliary or a trigger of its own, and so is no item."""
    tokens = item.tokens[:-1] or item.tokens if is_verb_final(item.tokens) else item.tokens
    has_own = any(each.roles & {*TRIGGERS, "auxiliaries"} for each in tokens)
    return has_own or "subjects" in tokens[0].roles


def _has_an_object(heads: list[Token], item: Clause) -> bool:
    after = words_after(heads[-1], item.tokens) if heads else item.tokens
    return any(not each.is_among("prepositions") for each in after[:1])


def _is_governed(trigger: Token, item: Clause) -> bool:
    """Whether an item cannot be a main verb: "not okay to hit people and pull hair"."""
    is_verdict = bool(trigger.roles & {"approving", "disapproving"})
    return is_verdict or item.tokens[0].is_among("infinitive", "genitive")


def _parallel(head: Token, item: Clause, is_bare: bool, takes_verbs: bool) -> list[Token]:
    """The item's words that stand as the head does. A further object has none."""
    first = item.tokens[0]
    # The sense model may take a verb for a name, as in "or hide", but a name has a capital.
    is_misread = first.is_content and not first.pos and first.is_lower_case and first.may_be_a_verb
    heads = [first] if is_misread else predicate(item.tokens)
    if not heads or not head.is_content:
        return heads
    if head.pos != "v" and not head.is_infinitive:
        return heads if is_bare or takes_verbs or heads[0].pos != "v" else []
    if is_verb_final(item.tokens) and (verbs := [each for each in item.tokens if each.is_verb]):
        return verbs[:1]
    lead = item.tokens[: item.tokens.index(heads[0])]
    if any(each.is_content and not each.pos for each in lead):  # A name is its subject.
        return []
    if heads[0].pos == "v" or is_misread:
        return heads
    if any(map(begins_a_noun_phrase, lead)):
        return []
    return heads if is_bare or _is_an_act_too(head, heads[0], item) else []


def _is_an_act_too(head: Token, word: Token, item: Clause) -> bool:
    """After an object, the sense model takes the "spit" of "throw food or spit" for another.

    Both are denied, so it is safer to cross out an object than to leave an act.
    """
    if not word.may_be_a_verb or word.is_a_verbs_lemma != head.is_a_verbs_lemma:
        return False
    goes_on = word.is_a_verbs_lemma and word is not item.tokens[-1]
    return goes_on or word.is_infinitive or word.is_gerund or word.suggests_an_act


def _is_like(head: Token, other: Token) -> bool:
    """ "Stop kicking and screaming", but not "stop kicking and listen"."""
    if head.is_gerund or other.is_gerund:
        return head.is_gerund and other.is_gerund
    return head.pos == other.pos or (head.is_infinitive and other.is_infinitive)


def listed_before(head: Token, clause: Clause, earlier: list[Clause]) -> Iterator[Token]:
    """The other acts of "ich trete, beiße oder schlage nicht"."""
    if clause.opener not in ("alternatives", "additions") or clause.tokens[0] is not head:
        return
    for item in reversed(earlier):
        if not (verb := item.tokens[-1]).is_verb:
            return
        if any(each.is_content or "auxiliaries" in each.roles for each in item.tokens[1:-1]):
            return
        yield verb
        if item.tokens[1:] or item.opener in ("", "ends"):
            return


def named_before(clause: Clause, earlier: list[Clause]) -> Iterator[Token]:
    """The acts that are listed before a clause, each with its object if it has one."""
    for item in reversed(earlier):
        first = item.tokens[0]
        if clause.opener in ("", "ends") or _is_a_clause(item) or not is_a_named_act(first):
            return
        yield first
        clause = item
