"""Which changes to files `cherub run --watch` takes for a save."""

import os
import shutil
import time

from harness import write_files
from watching import FAILED, RELOADED, WAITING, WatchTest

SETTLING_SECONDS = 0.1
FILLING_SECONDS = 1


def saying(expression, before=""):
    return f'{before}\nclass Main : Behaviour {{ int n; void OnReload() {{ println(++n + " " + {expression}); }} }}'


def word(text):
    return f'string Word() {{ return "{text}"; }}'


class Saves(WatchTest):
    def setUp(self):
        super().setUp()
        self.game = self.watch({"scripts/main.as": saying("Word()"), "scripts/word.as": word("first")})
        self.scripts = self.game.folder / "scripts"

    def in_one_reload(self, steps, last_word, patience=SETTLING_SECONDS):
        """Takes the steps for one save. That is tried again if this process stalls between two for too long."""
        for _ in range(50):
            count = int(self.game.save({"scripts/word.as": word("first")}).split()[0])
            times = [time.monotonic()]
            for step in steps:
                step()
                times.append(time.monotonic())
            if max(later - earlier for earlier, later in zip(times, times[2:])) < 0.9 * patience:
                return self.assertEqual(self.game.reloaded(), f"{count + 1} {last_word}\n")
            write_files(self.scripts, {"word.as": word("again")})
            while not self.game.until("cherub: ").endswith(" again\n"):
                pass
        self.fail("the machine is too busy")

    def test_each_rename_over_a_script_reloads(self):
        for count in 1, 2, 3:
            write_files(self.scripts, {"word.as.tmp": word(f"v{count}")})
            (self.scripts / "word.as.tmp").replace(self.scripts / "word.as")
            self.assertEqual(self.game.reloaded(), f"{count} v{count}\n")

    def test_a_script_that_is_moved_to_a_backup_and_written_anew_is_one_reload(self):
        path = self.scripts / "word.as"
        self.in_one_reload([lambda: path.replace(f"{path}~"), lambda: path.write_text(word("vim"))], "vim")

    def test_a_script_that_is_emptied_and_then_written_is_one_reload(self):
        path = self.scripts / "word.as"
        steps = [lambda: path.write_text(""), lambda: time.sleep(0.3), lambda: path.write_text(word("final"))]
        self.in_one_reload(steps, "final", patience=FILLING_SECONDS)

    def test_backups_swap_files_and_other_files_are_ignored(self):
        names = ".word.as.swp", "word.as~", "#word.as#", ".#word.as", "4913", "word.as.bak", "notes.txt", ".git/a.as"
        write_files(self.scripts, dict.fromkeys(names, "not a script"))
        write_files(self.game.folder, {"log.txt": "", "stray.as": "not a script"})
        # Only time can show that nothing happens. On a busy machine this proves less, but does not fail.
        time.sleep(4 * SETTLING_SECONDS)
        self.assertEqual(self.game.save({"scripts/word.as": word("real")}), "1 real\n")

    def test_the_second_of_two_saves_of_one_size_and_time_wins(self):
        path = self.scripts / "word.as"
        for text in "aaaaa", "bbbbb":
            with path.open("r+") as file:
                file.write(word(text))
                file.flush()
                os.utime(file.fileno(), (1, 1))
            while not (printed := self.game.reloaded()).endswith(f" {text}\n"):
                self.assertTrue(printed.endswith(" aaaaa\n"), printed)

    def test_new_files_and_folders_are_found_and_then_watched(self):
        write_files(self.scratch, {"kit/deep/er/more.as": word("moved in")})
        self.assertIn("Word", self.game.save({"scripts/word.as": ""}, fails=True))
        (self.scratch / "kit").replace(self.scripts / "kit")
        self.assertEqual(self.game.reloaded(), "1 moved in\n")
        self.assertEqual(self.game.save({"scripts/kit/deep/er/more.as": word("edited")}), "2 edited\n")
        (self.scripts / "kit").replace(self.scratch / "kit")
        self.assertIn("Word", self.game.until(FAILED, RELOADED))
        (self.scripts / "new").mkdir()
        self.assertIn("Word", self.game.until(FAILED, RELOADED))
        self.assertEqual(self.game.save({"scripts/new/word.as": word("new")}), "3 new\n")
        (self.scripts / "new/word.as").unlink()
        self.assertIn("Word", self.game.until(FAILED, RELOADED))

    def test_a_branch_switch_is_one_reload(self):
        def part(index):
            return lambda: write_files(self.scripts, {f"branch/{index % 4}/p{index}.as": f"const int P{index} = 1;"})

        total = " + ".join(f"P{index}" for index in range(40))
        first = lambda: write_files(self.scripts, {"word.as": f'string Word() {{ return "" + ({total}); }}'})
        pause = lambda: time.sleep(0.005)
        self.in_one_reload([first, *(step for index in range(40) for step in (pause, part(index)))], "40")

    def test_the_scripts_folder_may_be_replaced_whole(self):
        shutil.copytree(self.scripts, self.scratch / "next")
        write_files(self.scratch, {"next/word.as": word("next")})
        self.scripts.replace(self.scratch / "last")
        (self.scratch / "next").replace(self.scripts)
        while not self.game.reloaded().endswith(" next\n"):
            pass
        self.assertTrue(self.game.save({"scripts/word.as": word("later")}).endswith(" later\n"))


class OtherPlaces(WatchTest):
    def test_an_included_file_reloads_its_users_wherever_it_is(self):
        game = self.watch({"scripts/main.as": saying("Word()", '#include "../lib/word.inc"'), "lib/word.inc": word("")})
        self.assertEqual(game.save({"lib/word.inc": word("included")}), "1 included\n")
        game.save(saying("Word()", '#include "../not/yet/there.inc"'), fails=True)
        write_files(self.scratch, {"not/yet/there.inc": word("arrived")})
        (self.scratch / "not").replace(game.folder / "not")
        self.assertEqual(game.reloaded(), "2 arrived\n")

    def test_a_linked_script_is_watched_where_it_really_is(self):
        write_files(self.scratch, {"shared/wörd 1.txt": word("")})
        scripts = self.project({"scripts/main.as": ""}) / "scripts"
        (scripts / "word.as").symlink_to(self.scratch / "shared/wörd 1.txt")
        game = self.watch(saying("Word()"))
        self.assertEqual(game.save({"../shared/wörd 1.txt": word("linked")}), "1 linked\n")

    def test_a_folder_that_is_no_project_is_not_waited_for(self):
        self.assertIn("cannot read it", self.cherub("run", "missing", "--watch", status=2).stderr)

    def test_a_game_that_never_started_ends_with_the_status_of_its_error(self):
        game = self.launch("class Main : Behaviour { oops }")
        game.until(WAITING)
        game.stop(status=2)
