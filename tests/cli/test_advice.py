"""The notes that follow a newcomer's compile errors."""

from harness import CherubTest

ADVICE = {
    "prinltn('x');": "did you mean 'println'?",
    "Find('x');": "did you mean 'Scene::Find'?",
    "Behavior@ other;": "did you mean 'Behaviour'?",
    "helth = 1;": "Hero has a member 'health'",
    "Destroy();": "Entity has a member 'Destroy'",
    "transform.Position.x = 1;": "Transform has a member 'position'",
    "Scene.Find('x');": "'Scene' is a namespace, whose members are written Scene::Name",
    "println(health);": 'it takes one string, which a number or vector can be joined to: "" + value',
    "Entity other = null;": "for no entity, write Entity()",
    "if (entity is null) {}": "only a handle, such as Enemy@, can be null",
    "Entity@ other;": "a value, such as an Entity, a vec3 or a string, is written without @",
    "array<int> all; health = all.length + 1;": "a method is called with brackets, as in length()",
    "entity.name += 'x';": "write it out",
    "StartCoroutine(Start());": "name the function, and do not call it",
}


class Advice(CherubTest):
    def errors_of(self, statement):
        script = "class Hero : Behaviour { int health;\nvoid Start() { %s } }" % statement
        project = self.project({"scripts/hero.as": script, "scenes/main.json": {"entities": []}})
        return self.cherub("check", ".", cwd=project, status=2).stderr

    def test_a_common_mistake_is_followed_by_its_cure(self):
        for statement, advice in ADVICE.items():
            with self.subTest(statement):
                error, note = self.errors_of(statement).splitlines()[:2]
                self.assertRegex(error, r"^scripts/hero.as:2:\d+: error: ")
                self.assertIn(f": note: {advice}", note)

    def test_a_name_that_is_like_no_other_gets_no_guess(self):
        self.assertNotIn("note", self.errors_of("xylophone(); q = 1; " + "long" * 100 + "();"))

    def test_a_listener_with_no_type_or_a_wrong_one_is_refused_at_its_line(self):
        for parameter, cause in ("", "needs the type"), ("hit", "needs the type"), ("Nope hit", "'Nope'"):
            errors = self.errors_of("Events::Listen(function(%s) {});" % parameter)
            self.assertRegex(errors, rf"^scripts/hero.as:2:\d+: error: .*{cause}")
