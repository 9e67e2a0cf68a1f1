---[Test(Scene = "main")]
function AHurtRatRunsAway()
    hero:Begin()
    local rat = SpawnMonster("rat", hero.cell:Beside(0))
    rat.awake, rat.health = true, 1
    level:EndTurn()
    Assert.Equal(rat.cell:StepsTo(hero.cell), 2)
end

---[Test(Scene = "main")]
function ASpellWithNoTargetIsKept()
    local pack = Pack()
    pack:Add("frost")
    for _, foe in ipairs(level:ActorsInSight()) do foe:Vanish() end
    Assert.False(pack:UseSelected())
    local bat = SpawnMonster("bat", hero.cell:Beside(0))
    Assert.True(pack:UseSelected())
    Assert.Equal(bat.frozen, 6)
    Assert.Equal(#pack:Describe(), 0)
end
