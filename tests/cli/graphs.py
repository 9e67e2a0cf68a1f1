"""A short way to write graphs in tests. An input's value that starts with `@` is a link: `"@loop.index"`."""

from harness import CherubTest


def node(id, kind, inputs=None, then=None, **keys):
    """`then` is what follows the output of that name, or a dictionary for any outputs."""
    links = {pin: value[1:] for pin, value in (inputs or {}).items() if isinstance(value, str) and value[:1] == "@"}
    values = {pin: value for pin, value in (inputs or {}).items() if pin not in links}
    parts = {"values": values, "inputs": links, "next": {"then": then} if isinstance(then, str) else then}
    return {"id": id, "kind": kind, **keys, **{key: part for key, part in parts.items() if part}}


def event(name, then):
    return node(name.lower(), "event", then=then, name=name)


def call(id, name, inputs=None, then=None, **keys):
    return node(id, "call", inputs, then, name=name, **keys)


def get(name, id=None, target=None):
    return node(id or name, "get", {"target": target} if target else None, name=name)


def put(id, name, value, then=None, target=None):
    return node(id, "set", {"value": value, **({"target": target} if target else {})}, then, name=name)


def operator(id, symbol, a, *b):
    return node(id, "operator", dict(zip("ab", (a, *b))), name=symbol)


def say(id, text, then=None, **inputs):
    """Prints the text, with its {blanks} filled. Gives a list of nodes."""
    if not inputs:
        return [call(id, "println", {"value": text}, then)]
    return [call(id, "println", {"value": f"@{id}_text"}, then), node(f"{id}_text", "format", inputs, text=text)]


def flatten(nodes):
    return [each for item in nodes for each in (item if isinstance(item, list) else [item])]


def variable(name, type, default=None, **keys):
    return {"name": name, "type": type, **({} if default is None else {"default": default}), **keys}


def function(name, *nodes, **keys):
    return {"name": name, **keys, "nodes": flatten(nodes)}


def graph(*nodes, parent="Behaviour", **keys):
    return {"version": 1, "parent": parent, **keys, "nodes": flatten(nodes)}


def scene_of(*classes):
    return {"entities": [{"name": name, "behaviours": [{"name": name}]} for name in classes]}


class GraphTest(CherubTest):
    def game(self, main, files=None):
        """A project whose scene has the graph, as the class Main."""
        return self.project({"scripts/Main.graph.json": main, "scenes/main.json": scene_of("Main"), **(files or {})})

    def play(self, main, files=None, frames=1, **options):
        """The lines that it prints in both modes."""
        return self.in_both_modes("run", ".", "--frames", frames, cwd=self.game(main, files), **options).stdout.splitlines()
