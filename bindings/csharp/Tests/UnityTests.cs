using CrowdsenseUnity;
using UnityEngine;
using Object = UnityEngine.Object;
using Quaternion = UnityEngine.Quaternion;
using Vector3 = UnityEngine.Vector3;

/// <summary>The Unity package's components, run through the stand-ins.</summary>
static class UnityTests
{
    static T Make<T>(float x = 0, float y = 0, float z = 0) where T : Component
    {
        var made = new GameObject(typeof(T).Name);
        made.transform.position = new Vector3(x, y, z);
        return made.AddComponent<T>();
    }

    /// <summary>A guard at the origin and a thief 6 ahead, both enabled before the world is.</summary>
    static (CrowdsenseSensor, CrowdsenseTarget) Pair()
    {
        Player.NewScene();
        var (guard, thief) = (Make<CrowdsenseSensor>(), Make<CrowdsenseTarget>(z: 6));
        Make<CrowdsenseWorld>();
        return (guard, thief);
    }

    static bool Sees(CrowdsenseSensor guard, CrowdsenseTarget thief)
    {
        Player.Frames(1);
        var visible = new List<CrowdsenseTarget>();
        guard.GetVisibleUnits(visible);
        Equal(guard.ContactWith(thief).Visible, visible.Contains(thief));
        return visible.Contains(thief);
    }

    static T Wall<T>() where T : Collider
    {
        var wall = Make<T>(z: 3);
        wall.transform.localScale = new Vector3(2, 8, 0.2f);
        return wall;
    }

    static Hit Cast(Vector3 from, Vector3 to) =>
        CrowdsenseWorld.Current.World.Scene.FirstHit(from.ToPoint(), to.ToPoint());

    public static void TheSampleTellsItsStory()
    {
        Player.NewScene();
        Make<StealthSample>();
        Player.Frames(120);
        Same(Player.Log, "The guard sees the Thief", "The guard's awareness reaches level 0",
            "The guard's awareness reaches level 1", "The guard loses the Thief");
    }

    public static void APooledTargetIsKnownAgain()
    {
        var ((guard, thief), log) = (Pair(), new List<string>());
        Player.Frames(30);
        guard.Gained.AddListener(_ => log.Add("gained"));
        guard.Lost.AddListener(_ => log.Add("lost"));
        guard.Forgotten.AddListener(_ => log.Add("forgotten"));
        thief.enabled = false;
        True(!Sees(guard, thief));
        thief.enabled = true;
        Player.Frames(80);
        Same(log, "lost", "gained");
    }

    public static void ARebuildKeepsTheNoisesAndALateTargetIsTheSensorsOwn()
    {
        var ((guard, _), heard) = (Pair(), 0);
        guard.Heard.AddListener((_, _) => heard++);
        Player.Frames(1);
        var (world, own) = (CrowdsenseWorld.Current, guard.gameObject.AddComponent<CrowdsenseTarget>());
        world.ApplyNoise(default, 9, source: own);
        world.World.AddTarget(new System.Numerics.Vector3(0, 1.6f, 3)).Tag = "a decoy";
        Player.Frames(1);
        world.ApplyNoise(default, 9);
        world.Rebuild();
        Player.Frames(3);
        Equal(heard, 1);
        guard.Lost.AddListener(_ => world.enabled = false);
        world.Rebuild();
        Player.Frames(1);
        True(!world.enabled && Player.Log.Count == 0);
    }

    public static void LayersChooseObstaclesAndTargets()
    {
        var (guard, thief) = Pair();
        (Wall<BoxCollider>().gameObject.layer, thief.gameObject.layer) = (31, 7);
        True(!Sees(guard, thief));
        guard.Obstacles = 1;
        True(Sees(guard, thief));
        guard.Targets = 1;
        True(!Sees(guard, thief));
        (guard.Obstacles, guard.Targets, CrowdsenseWorld.Current.Level) = (~0, 1 << 7, 1);
        CrowdsenseWorld.Current.Rebuild();
        True(Sees(guard, thief));
        thief.Hidden = true;
        True(!Sees(guard, thief));
    }

    public static void TriggersAndWhatMovesAreNotInTheLevel()
    {
        var (guard, thief) = Pair();
        Wall<BoxCollider>().isTrigger = true;
        Wall<BoxCollider>().enabled = false;
        Wall<BoxCollider>().gameObject.AddComponent<Rigidbody>();
        Wall<BoxCollider>().transform.localScale = Vector3.zero;
        Wall<BoxCollider>().transform.SetParent(guard.transform, false);
        var own = guard.gameObject.AddComponent<CrowdsenseTarget>();
        guard.Proximity = 2;
        True(Sees(guard, thief) && !Sees(guard, own));
    }

    public static void CollidersKeepTheShapesThatPhysicsGivesThem()
    {
        Pair();
        var (box, ball, pill, quad) = (Make<BoxCollider>(10, 0, 5), Make<SphereCollider>(20, 0, 5),
            Make<CapsuleCollider>(30, 0, 5), Make<MeshCollider>(40, 0, 5));
        (box.center, box.transform.localScale) = (new Vector3(1, 0, 0), new Vector3(2, 1, 1));
        box.transform.localRotation = Quaternion.AngleAxis(90, new Vector3(0, 1, 0));
        ball.transform.localScale = new Vector3(1, -4, 1);
        (pill.direction, pill.transform.localScale) = (2, new Vector3(2, 1, 3));
        quad.sharedMesh = new Mesh { vertices = new Vector3[] { new(-1, -1, 0), new(1, -1, 0), new(0, 1, 0) },
            triangles = new[] { 0, 1, 2 } };
        quad.transform.localScale = new Vector3(1, 1, 0);
        foreach (var (x, distance) in new[] { (10, 2), (20, 3), (30, 2), (40, 5) })
        {
            Near(Cast(new(x, 0, 0), new(x, 0, 9)).Distance, distance, 0.03);
        }
        Near(Cast(new(25, 0, 5), new(35, 0, 5)).Distance, 4, 0.03);

        quad.sharedMesh.UploadMeshData(true);
        CrowdsenseWorld.Current.Rebuild();
        Player.Frames(1);
        True(Player.Log.Single().Contains("Read/Write"));
    }

    public static void TerrainHasItsSlopeAndExactlyItsHoles()
    {
        Pair();
        var (heights, isSolid) = (new float[5, 5], new bool[4, 4]);
        for (int i = 0; i < 25; i++) heights[i / 5, i % 5] = i % 5 / 4f;
        for (int i = 0; i < 16; i++) isSolid[i / 4, i % 4] = i != 4 * 2 + 1;
        var data = Make<TerrainCollider>(100, 1, 0).terrainData =
            new TerrainData { heightmapResolution = 5, size = new Vector3(4, 2, 8) };
        data.SetHeights(0, 0, heights);
        data.SetHoles(0, 0, isSolid);
        for (float x = 0.125f; x < 4; x += 0.25f)
        {
            for (float z = 0.3f; z < 8; z += 0.5f)
            {
                var hit = Cast(new(100 + x, 9, z), new(100 + x, -9, z));
                Equal(hit.Found, !(x is > 1 and < 2 && z is > 4 and < 6));
                if (hit.Found) Near(hit.Point.Y, 1 + x / 2);
            }
        }
    }

    public static void ADoorFollowsItsTransformAndItsCollider()
    {
        var (guard, thief) = Pair();
        var (hinge, leaf) = (Make<CrowdsenseOccluder>(x: -1, z: 3), Wall<BoxCollider>());
        leaf.transform.SetParent(hinge.transform, false);
        leaf.transform.localPosition = new Vector3(1, 0, 0);
        var changes = new Action<bool>[]
        {
            isOpen => hinge.transform.localRotation = Quaternion.AngleAxis(isOpen ? 90 : 0, new Vector3(0, 1, 0)),
            isOpen => hinge.transform.localScale = isOpen ? Vector3.zero : Vector3.one,
            isOpen => leaf.enabled = !isOpen,
            isOpen => hinge.enabled = !isOpen,
        };
        foreach (var (change, isOpen) in changes.SelectMany(change => new[] { (change, true), (change, false) }))
        {
            change(isOpen);
            Equal(Sees(guard, thief), isOpen);
        }
        Object.Destroy(leaf.gameObject);
        True(Sees(guard, thief));

        var balloon = Make<CrowdsenseOccluder>(x: 2, y: 1, z: 3).gameObject.AddComponent<SphereCollider>();
        True(Sees(guard, thief));
        balloon.transform.localScale = Vector3.one * 5;
        True(!Sees(guard, thief));
    }

    public static void TheFanLiesOnTheGroundWithItsRightAtUOfOne()
    {
        var (guard, _) = Pair();
        Make<BoxCollider>(y: -0.5f).size = new Vector3(99, 1, 99);
        guard.transform.localRotation = Quaternion.AngleAxis(90, new Vector3(0, 1, 0));
        var fan = guard.gameObject.AddComponent<CrowdsenseFan>();
        Player.Frames(1);
        var mesh = fan.GetComponent<MeshFilter>().sharedMesh;
        foreach (var vertex in mesh.vertices) Near(vertex.y, fan.Lift, 1e-3);
        Near(mesh.vertices.Max(vertex => vertex.z), guard.Range, 0.01);
        True(mesh.vertices.Zip(mesh.uv, (vertex, uv) => vertex.x * (uv.x - 0.5f) > -1e-3).All(it => it));
        guard.enabled = false;
        Player.Frames(1);
        Equal(mesh.triangles.Length, 0);
    }

    public static void GizmosShowTheConeTheSeenAndThePoints()
    {
        var (guard, thief) = Pair();
        Player.Frames(1);
        Player.Send(guard, "OnDrawGizmosSelected");
        Near(Player.Drawn.Max(point => point.x), 15 * Math.Sqrt(0.5), 1e-3);
        Equal(Player.Drawn[^1].z, 6f);
        Player.Drawn.Clear();
        Player.Send(thief, "OnDrawGizmosSelected");
        Same(Player.Drawn.Select(point => point.y), 1.6f, 1.1f, 0.4f);
    }

    public static void InTheBackgroundEventsComeAFrameLater()
    {
        var (guard, thief) = Pair();
        CrowdsenseWorld.Current.InBackground = true;
        guard.Gained.AddListener(_ => Debug.Log("gained"));
        guard.Lost.AddListener(target => Debug.Log(target ? "lost" : "destroyed"));
        Player.Frames(1);
        Equal(Player.Log.Count, 0);
        Object.Destroy(thief.gameObject);
        Player.Frames(2);
        Same(Player.Log, "gained", "destroyed");
    }

    public static void ABadSensorIsNamedAndTheRestGoOn()
    {
        var (guard, thief) = Pair();
        var broken = Make<CrowdsenseSensor>(x: float.NaN);
        broken.name = "Broken";
        True(Sees(guard, thief) && Player.Log.Single().StartsWith("Broken: crowdsense"));
    }

    public static void ARebuildLosesTargetsAndBadSettingsAreLoggedOnce()
    {
        var (guard, thief) = Pair();
        guard.Lost.AddListener(_ => Debug.Log("lost"));
        True(Sees(guard, thief));
        CrowdsenseWorld.Current.Levels = new float[] { 1, 1 };
        CrowdsenseWorld.Current.Rebuild();
        Player.Frames(3);
        True(Player.Log.Count == 2 && Player.Log[0] == "lost" && Player.Log[1].Contains("levels"));
        Make<CrowdsenseWorld>();
        True(Sees(guard, thief));
    }

    public static void AReloadDisposesTheWorldAndMakesAnother()
    {
        var (guard, thief) = Pair();
        CrowdsenseWorld.Current.InBackground = true;
        Player.Frames(1);
        var (world, scripts) = (CrowdsenseWorld.Current.World, Player.Components.OfType<MonoBehaviour>().ToList());
        scripts.ForEach(script => script.enabled = false);
        Throws<ObjectDisposedException>(() => world.Tick(1));
        scripts.ForEach(script => script.enabled = true);
        True(Sees(guard, thief));
        Player.NewScene();
    }
}
