"""Which words a trigger denies: its predicate, what that passes on to, and the rest of its list."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise

from picsense.language import LANGUAGES
from picsense.tasks.negation.clauses import TRIGGERS, Clause, Token

Tokens = Sequence[Token]

_LONGEST_LIST = 20  # items


def denied_in(clauses: list[Clause]) -> Iterator[Token]:
    for number, clause in enumerate(clauses):
        later = clauses[number + 1 : number + _LONGEST_LIST]
        is_denied = False
        for place, token in enumerate(clause.tokens):
            if not token.roles & {*TRIGGERS, "stopping"}:
                continue
            # After a denial, "pas" only repeats it, and "without" or "stop" would undo it.
            if is_denied and "before" not in token.roles:
                continue
            is_denied |= bool(token.roles & {"before", "around"})
            before, after = clause.tokens[:place], clause.tokens[place + 1 :]
            if not (heads := _heads(token, before, after, later)):
                continue
            yield from heads
            yield from _disapproved(heads[-1], clause, later)
            if heads[-1] in before:
                earlier = clauses[max(number - _LONGEST_LIST, 0) : number]
                yield from _listed_before(heads[-1], clause, earlier)
            elif heads[-1] in (token, *after):
                leads = number == 0 and clause.opener == "ends"
                yield from _listed_after(token, heads, clause, later, leads)
            else:
                yield from _listed_after(token, heads, later[0], later[1:], False)


def _heads(trigger: Token, before: Tokens, after: Tokens, later: list[Clause]) -> list[Token]:
    """What the trigger denies in its own clause."""
    if "stopping" in trigger.roles:
        return _stopped(trigger, before, after, later)
    heads = []
    if "narrow" in trigger.roles and not any("subjects" in each.roles for each in after[:1]):
        heads = _noun_phrase(after)
    if "around" in trigger.roles:
        heads += _verbs_around(before, after)
        heads = heads or _predicate(after) or [each for each in before if each.is_content][-1:]
    elif "before" in trigger.roles:
        heads = _predicate(after)
    if heads or "narrow" in trigger.roles:
        return heads
    # "I can't", "no puedo": there is nothing else to deny.
    return [each for each in (*before[-1:], trigger, *after) if "auxiliaries" in each.roles][-1:]


def _first_word(tokens: Tokens) -> Token | None:
    """The first that says something. An adverb or a name only does if no other word does."""
    content = [each for each in tokens if each.is_content]
    telling = (each for each in content if each.pos not in ("", "r") or each.roles)
    return next(telling, next((each for each in content if each.pos), None))


def _after(token: Token, tokens: Tokens) -> Tokens:
    return tokens[tokens.index(token) + 1 :]


def _predicate(tokens: Tokens) -> list[Token]:
    """The first word, with what it passes the denial on to: "want to hit", "make noise"."""
    heads: list[Token] = []
    while word := _first_word(tokens):
        if heads and not _passes_on(heads[-1], tokens[: tokens.index(word)], word):
            break
        heads.append(word)
        tokens = _after(word, tokens)
    return heads


def _passes_on(verb: Token, between: Tokens, word: Token) -> bool:
    links = [each for each in between if each.is_among("prepositions", "infinitive")]
    if "light" in verb.roles and all(each.is_among("genitive") for each in links):
        return True
    if not verb.roles & {"passing", "light"} or any(map(_begins_a_noun_phrase, between)):
        return False
    return word.pos == "v" or (word.pos == "a" and not links)


def _begins_a_noun_phrase(token: Token) -> bool:
    return token.is_among("articles", "determiners") and not token.is_among("prepositions")


def _noun_phrase(tokens: Tokens) -> list[Token]:
    """The first word, and its noun if it is an adjective: "loud noises"."""
    heads = _predicate(tokens)
    if heads and heads[-1].pos == "a":
        heads += [each for each in _after(heads[-1], tokens)[:1] if each.pos == "n"]
    # "ohne die Tür zu öffnen"
    return _marked_infinitive(tokens) or heads if _is_verb_final(tokens) else heads


def _verbs_around(before: Tokens, after: Tokens) -> list[Token]:
    """The clause's verb, on either side: "ich renne nicht", "ich darf nicht rennen"."""
    if infinitive := _marked_infinitive(after):  # "ich versuche nicht zu schreien"
        return infinitive
    finite = [each for each in before if each.is_verb][-1:]
    if finite and finite[0].roles & {"passing", "light"}:
        finite = _predicate([*finite, *after])
    return finite + [each for each in after if each.is_verb and each not in finite][:1]


def _marked_infinitive(tokens: Tokens) -> list[Token]:
    pairs = pairwise(tokens)
    return [verb for to, verb in pairs if to.is_among("infinitive") and verb.is_verb][:1]


def _is_verb_final(tokens: Tokens) -> bool:
    """Where a particle parts from its verb, an infinitive ends its clause."""
    return any(LANGUAGES[each.lang].joins_particles for each in tokens[:1])


def _stopped(stop: Token, before: Tokens, after: Tokens, later: list[Clause]) -> list[Token]:
    """The act in "stop kicking" or "dejo de pegar". "Stop the car" and "stop to look" have none."""
    if _is_verb_final([stop]):
        after = [*before, *after, *(t for c in later[:1] if c.opener == "comma" for t in c.tokens)]
        after = list(dropwhile(lambda each: "stop_links" not in each.roles, after))
    if not (act := _first_word(after)) or not act.may_be_a_verb:
        return []
    between = after[: after.index(act)]
    if gerund := _gerund(act):
        others = (each for each in between if "stop_links" not in each.roles)
        is_linked = not any(each.is_among("prepositions", "articles") for each in others)
        is_act = is_linked and act.key.endswith(gerund) and stop.pos != "n"
    else:
        is_act = any("stop_links" in each.roles for each in between)
    return _predicate(after[after.index(act) :]) if is_act else []


def _gerund(token: Token) -> str:
    negation = LANGUAGES[token.lang].negation
    return negation.gerund if negation else ""


def _disapproved(head: Token, clause: Clause, later: list[Clause]) -> list[Token]:
    """The act in "it is not okay to hit" or "hitting is not okay"."""
    if "approving" not in head.roles:
        return []
    if (first := clause.tokens[0]) is not head and first.is_content and first.may_be_a_verb:
        return [first]
    after = _after(head, clause.tokens)
    if not after and later and later[0].opener == "comma":
        return _marked_infinitive(later[0].tokens)
    return [each for each in after if each.is_verb][:1]


def _listed_after(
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
        found = _parallel(head, item, is_bare)
        if item.opener == "additions":
            is_alike = all(_is_like(head, each) for each in found)
            is_pair = is_bare and is_shared and item.tokens[-1] in found
            if not (is_alike and (is_pair or waiting)):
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
    tokens = item.tokens[:-1] or item.tokens if _is_verb_final(item.tokens) else item.tokens
    has_own = any(each.roles & {*TRIGGERS, "auxiliaries"} for each in tokens)
    return has_own or "subjects" in tokens[0].roles


def _parallel(head: Token, item: Clause, is_bare: bool) -> list[Token]:
    """The item's words that stand as the head does. A further object has none."""
    heads = _predicate(item.tokens)
    if not heads or not head.is_content:
        return heads
    if head.pos != "v":
        return heads if is_bare or heads[0].pos != "v" else []
    if _is_verb_final(item.tokens) and (verbs := [each for each in item.tokens if each.is_verb]):
        return verbs[:1]
    lead = item.tokens[: item.tokens.index(heads[0])]
    if any(each.is_content and not each.pos for each in lead):  # A name is its subject.
        return []
    is_act = heads[0].pos == "v" or (is_bare and not any(map(_begins_a_noun_phrase, lead)))
    return heads if is_act else []


def _is_like(head: Token, other: Token) -> bool:
    """ "Stop kicking and screaming", but not "stop kicking and listen"."""
    if (gerund := _gerund(head)) and (head.key.endswith(gerund) or other.key.endswith(gerund)):
        return head.key.endswith(gerund) and other.key.endswith(gerund)
    return head.pos == other.pos


def _listed_before(head: Token, clause: Clause, earlier: list[Clause]) -> Iterator[Token]:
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
