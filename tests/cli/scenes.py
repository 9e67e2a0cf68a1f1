"""Short ways to write a scene."""


def behaviour(name, /, **fields):
    return {"name": name, "fields": [{"name": field, "value": value} for field, value in fields.items()]}


def entity(name, /, *behaviours, **settings):
    listed = [behaviour(each) if isinstance(each, str) else each for each in behaviours]
    return {"name": name, "behaviours": listed, **settings}


def scene(*entities):
    return {"version": 1, "entities": list(entities)}


def game(script, *entities):
    """The files of a project with one script and one scene."""
    return {"scripts/game.as": script, "scenes/main.json": scene(*entities)}
