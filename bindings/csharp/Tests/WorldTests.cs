using System.IO;
using System.Threading;

static class WorldTests
{
    static readonly Vector3 Ahead = new(0, 0, 6);

    /// <summary>
    /// A guard at the origin, who has watched a thief ahead of it for a second, and a door between them that is off.
    /// </summary>
    internal static World Watch()
    {
        var world = new World(tracker: new() { Memory = 2, Awareness = (0.25f, 0.5f, float.PositiveInfinity),
            Levels = new[] { 0.4f } });
        world.AddSensor(90, 10);
        world.AddTarget(new Vector3(0, 0, 0), new Vector3(0, 1, 0)).Position = Ahead;
        world.AddDoor(Occluder.Cuboid(new Point3(-1, -1, 3), new Point3(1, 2, 3.1))).Enabled = false;
        world.Tick(0);
        world.Tick(1);
        return world;
    }

    static List<string> Log(World world)
    {
        var log = new List<string>();
        world.Gained += (sensor, target) => log.Add($"{sensor.Id} gained {target.Id}");
        world.Lost += (sensor, target) => log.Add($"{sensor.Id} lost {target.Id}");
        world.Forgotten += (sensor, target) => log.Add($"{sensor.Id} forgot {target.Id}");
        world.Rose += (sensor, _, level) => log.Add($"{sensor.Id} rose to {level}");
        world.Fell += (sensor, _, level) => log.Add($"{sensor.Id} fell from {level}");
        world.Heard += (sensor, heard) => log.Add($"{sensor.Id} heard {100 * heard.Strength:F0}");
        world.Warned += (warning, member) => log.Add($"{member?.Id} {warning.Kind}");
        return log;
    }

    static Target[] Visible(Sensor sensor)
    {
        var visible = new List<Target>();
        sensor.GetVisibleUnits(visible);
        return visible.ToArray();
    }

    public static void AHandlerThatThrowsOrSavesTakesNothingFromTheNext()
    {
        using var world = Watch();
        world.Lost += (_, _) => world.Save();
        var log = Log(world);
        world.Targets[0].Hidden = true;
        Throws<AggregateException>(() => world.Tick(0), "Complete the tick");
        Same(log, "0 lost 1");
    }

    public static void NoSensorOfOnePersonHearsThatPersonsNoise()
    {
        using var world = Watch();
        var (log, first, second) = (Log(world), world.Sensors[0], world.AddSensor(10, 1));
        first.Self = second.Self = world.AddTarget();
        world.ApplyNoise(default, 5, source: first.Self);
        world.Tick(0);
        Same(log);
        world.ApplyNoise(default, 5);
        Throws<ArgumentOutOfRangeException>(() => world.Tick(-1));
        world.Tick(0);
        Same(log, "0 heard 100", "2 heard 100");
    }

    public static void AWarningIsRaisedOnceForEachMemberThatItIsTrueOf()
    {
        using var world = new World();
        var (log, first, second) = (Log(world), world.AddSensor(90, float.NaN), world.AddSensor(90, 9));
        world.Tick(1);
        foreach (var sensor in world.Sensors)
        {
            if (sensor == first) sensor.Remove();
            Equal(world.Sensors.Count, 1);
        }
        second.FullFovDegrees = -1;
        world.Tick(1);
        (second.FullFovDegrees, second.HearingRadius) = (90, -1);
        for (int tick = 0; tick < 5; tick++)
        {
            if (tick % 2 == 0) world.ApplyNoise(default, 5);
            world.Tick(1);
        }
        Same(log.Select(line => line[0]), '0', '1', '1');
        True(world.FindSensor(first.Id) == null);
    }

    public static void EventsTellAContactsWholeLife()
    {
        using var world = Watch();
        var (log, guard, thief) = (Log(world), world.Sensors[0], world.Targets[0]);
        Same(Visible(guard).AsEnumerable(), thief);
        world.Tick(1);
        thief.Hidden = true;
        world.Tick(1);
        Equal((Visible(guard).Length, guard.ContactWith(thief).Position.Z), (0, 6.0));
        world.ApplyNoise(Ahead, 8);
        world.Tick(3);
        Same(log, "0 rose to 0", "0 fell from 0", "0 lost 1", "0 forgot 1", "0 heard 25");
        Equal(guard.LastHeard.Time, world.Time);
    }

    public static void ADoorBlocksUntilItIsMovedOrRemoved()
    {
        using var world = Watch();
        var (log, door) = (Log(world), world.Doors[0]);
        door.Enabled = true;
        world.Tick(0);
        door.Placement = new Placement(new Point3(0, -1.75, 0));
        world.Tick(0);
        door.Placement = default;
        world.Tick(0);
        door.Remove();
        world.Tick(0);
        Same(log, "0 lost 1", "0 gained 1", "0 lost 1", "0 gained 1");
    }

    public static void OneWhoIsRemovedIsStillNamedInItsEvents()
    {
        using var world = Watch();
        var log = Log(world);
        world.Targets[0].Remove();
        for (int tick = 0; tick < 6; tick++) world.Tick(1);
        Equal((log[0], log[^1], world.Targets.Count, world.FindTarget(1)), ("0 lost 1", "0 forgot 1", 0, null));
    }

    public static void ASensorNeitherSeesNorHearsItself()
    {
        using var world = new World();
        var (log, guard, body) = (Log(world), world.AddSensor(360, 10), world.AddTarget(Vector3.UnitZ));
        guard.Self = body;
        world.ApplyNoise(Vector3.UnitX, 4, source: body);
        world.ApplyNoise(Vector3.UnitX, 2);
        world.Tick(1);
        Same(log, "0 heard 50");
    }

    public static void ABadAgentIsLeftOutWithOneWarning()
    {
        using var world = Watch();
        var (log, broken, lost) = (Log(world), world.AddSensor(90, 10), world.AddTarget());
        (broken.Forward, lost.Position) = (Vector3.Zero, new Vector3(float.NaN));
        world.AddSensor(90, 10);
        world.Tick(0);
        world.Tick(0);
        Same(log.OrderBy(line => line), "2 BadRow", "3 BadRow", "4 gained 1");
        broken.Forward = Vector3.UnitZ;
        world.Tick(0);
        Equal(log[^1], "2 gained 1");
    }

    public static void ATickRunsElsewhereAndRaisesItsEventsHere()
    {
        using var world = Watch();
        var (threads, thief) = (new List<Thread>(), world.Targets[0]);
        world.Lost += (_, _) => threads.Add(Thread.CurrentThread);
        thief.Position = -Ahead;
        world.BeginTick(1);
        thief.Position = Ahead;
        Throws<InvalidOperationException>(() => world.Tick(1), "not been completed");
        Thread.Sleep(20);
        Equal((threads.Count, world.Time), (0, 1.0));
        world.CompleteTick();
        Same(threads, Thread.CurrentThread);
        Equal(world.Time, 2.0);
    }

    public static void AHandlerThatThrowsCostsNoOtherEvent()
    {
        using var world = Watch();
        int calls = 0;
        world.Gained += (_, _) => throw new FormatException($"{++calls}");
        world.AddSensor(90, 10);
        world.AddSensor(90, 10);
        Equal(Throws<AggregateException>(() => world.Tick(1)).InnerExceptions.Count, 2);
        world.Tick(1);
    }

    public static void AViewMeshCoversItsSectorAndFacesUp()
    {
        foreach (var (handedness, rightIsAlongX) in new[] { (Handedness.Left, true), (Handedness.Right, false) })
        {
            using var world = new World(scene: new() { Handedness = handedness });
            var (vertices, triangles, uvs, area) = (new List<Vector3>(), new List<int>(), new List<Vector2>(), 0f);
            world.AddSensor(90, 10).FillViewMesh(vertices, triangles, uvs);
            for (int i = 0; i < triangles.Count; i += 3)
            {
                var first = vertices[triangles[i]];
                area += Vector3.Cross(vertices[triangles[i + 1]] - first, vertices[triangles[i + 2]] - first).Y / 2;
            }
            Near(area, Math.PI * 25, 0.1);
            int rightmost = uvs.IndexOf(uvs.OrderBy(uv => uv.X).Last());
            Equal(vertices[rightmost].X > 0, rightIsAlongX);
        }
    }

    public static void ASaveGoesOnAsTheWorldWould()
    {
        using var fixture = new MemoryStream();
        typeof(WorldTests).Assembly.GetManifestResourceStream("world-1.bin").CopyTo(fixture);
        foreach (var saved in new[] { Watch().Save(), fixture.ToArray() })
        {
            using var world = World.Load(saved);
            var log = Log(world);
            Near(world.Sensors[0].ContactWith(world.FindTarget(1)).Awareness, 0.25);
            world.Tick(1);
            world.Doors[0].Enabled = true;
            world.Tick(0);
            Same(log, "0 rose to 0", "0 lost 1");
            Equal((world.Time, world.AddTarget().Id), (2.0, 2ul));
            saved[40] ^= 1;
            Throws<InvalidDataException>(() => World.Load(saved), "damaged");
        }
    }

    public static void ASteadyTickMakesNoGarbage()
    {
        using var world = Watch();
        var (visible, vertices, triangles, events) = (new List<Target>(), new List<Vector3>(), new List<int>(), 0);
        world.Gained += (_, _) => events++;
        world.Heard += (_, _) => events++;
        TrapTests.MakesNoGarbage(() =>
        {
            world.Targets[0].Hidden ^= true;
            world.Doors[0].Placement = new Placement(new Point3(events, 0, 0));
            world.ApplyNoise(Ahead, 8);
            world.Tick(0.1);
            world.BeginTick(0.1);
            world.CompleteTick();
            world.Sensors[0].GetVisibleUnits(visible);
            world.Sensors[0].FillViewMesh(vertices, triangles);
        });
        Equal(events, 120);
    }
}
