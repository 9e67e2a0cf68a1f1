[Test(Scene = "main")] void EveryFloorCanBeWalked() {
    for (int floor = 0; floor < 20; floor++) {
        level.Build(1);
        for (Cell cell; cell.y < level.height; cell.y++)
            for (cell.x = 0; cell.x < level.width; cell.x++)
                Assert::Equal(level.StepsAt(cell) < 255, level.TileAt(cell) != Tile::Wall);
    }
}

[Test(Scene = "main")] void AWallCastsAShadow() {
    Cell beside = hero.cell.Beside(0), behind = beside.Beside(0);
    level.Look();
    Assert::True(level.LightAt(behind) > 0);
    level.SetTile(beside, Tile::Wall);
    level.Look();
    Assert::True(level.LightAt(beside) > 0);
    Assert::Equal(level.LightAt(behind), 0);
}

[Test(Scene = "main")] void AChestOpensOnce() {
    Chest@ chest = Scene::CreateEntity("chest").AddScript<Chest>();
    chest.Touch();
    chest.Touch();
    Wait(0.5);
    Assert::Equal(hero.gold, chest.gold);
    Assert::Equal(chest.entity.Get<Draw::Sprite>().frame, 9);
}
