class Plating : Component {
    [Serialize] int armour;
}

// The same three entities, from a template and by hand.
[Template("turret")]
class Turret : Behaviour {
    [Serialize] int range;
    [Serialize] Transform@ barrel;
}

class HandmadeTurret : Behaviour {
    int range;
    Transform@ barrel;
}

class Spawner : Behaviour {
    void Update(float dt) {
        ClassRef kind("Turret");
        for (int i = 0; i < 1000; i++) Scene::Spawn(kind, vec3(i, 0, 0)).Destroy();
    }
}

class Builder : Behaviour {
    void Update(float dt) {
        for (int i = 0; i < 1000; i++) {
            Entity root = Scene::CreateEntity("Turret"), mount = Scene::CreateEntity("Mount");
            Entity barrel = Scene::CreateEntity("Barrel");
            mount.parent = root;
            barrel.parent = mount;
            root.transform.position = vec3(i, 0, 0);
            barrel.transform.position = vec3(0, 1, 0);
            mount.Add<Plating>().armour = 25;
            HandmadeTurret@ turret = root.AddScript<HandmadeTurret>();
            turret.range = 40;
            @turret.barrel = barrel.transform;
            root.Destroy();
        }
    }
}
