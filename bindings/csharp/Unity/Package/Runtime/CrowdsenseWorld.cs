using System;
using System.Collections.Generic;
using System.Linq;
using Crowdsense;
using UnityEngine;
using Object = UnityEngine.Object;

namespace CrowdsenseUnity
{
    /// <summary>Builds the level from colliders, and ticks once a frame. A scene needs one.</summary>
    [DefaultExecutionOrder(1000), DisallowMultipleComponent]
    public sealed class CrowdsenseWorld : MonoBehaviour
    {
        [Tooltip("The layers whose colliders and terrain are the fixed level.")]
        public LayerMask Level = ~0;

        [Tooltip("With All, noises go round corners and walls stop them. By default they reach their radius.")]
        public Routes Routes;

        [Tooltip("For how many seconds a target is remembered.")]
        public float Memory = 5;

        [Tooltip("The awareness that is gained in a second of full sight, and lost in a second without.")]
        public float Rise = 1, Decay = 0.2f;

        [Tooltip("The distance at which awareness rises half as fast.")]
        public float HalfDistance = 10;

        [Tooltip("The awareness, up to 1, at which a sensor's Rose and Fell are raised.")]
        public float[] Levels = { 0.5f, 1 };

        [Tooltip("Whether a tick runs on another thread, so that its events come a frame later.")]
        public bool InBackground;

        static CrowdsenseWorld current;

        /// <summary>Those of the next tick, which a new level must be given again.</summary>
        readonly List<(Vector3, float, uint, CrowdsenseTarget)> noises = new();

        World world;
        bool isStale;

        /// <summary>The one that ticks, or null. If it is disabled, another takes over.</summary>
        public static CrowdsenseWorld Current =>
            current ? current : current = Every<CrowdsenseWorld>().FirstOrDefault(it => it.enabled);

        /// <summary>
        /// The library's own world, for smoke, rays and noises in decibels. Its first use builds the level.
        /// </summary>
        public World World =>
            world ??= Current == this ? Build()
                : throw new InvalidOperationException("This is not the current CrowdsenseWorld.");

        /// <summary>Makes a noise in the next tick. Its source does not hear it.</summary>
        public void ApplyNoise(Vector3 position, float radius, uint kind = 1, CrowdsenseTarget source = null)
        {
            if (source && source.isActiveAndEnabled) source.Sync(World);
            World.ApplyNoise(position.ToNumerics(), radius, kind, source ? source.Target : null);
            noises.Add((position, radius, kind, source));
        }

        /// <summary>
        /// Has the next tick read the level and these fields again, as after loading more of a scene. Sensors lose and
        /// forget all their targets first.
        /// </summary>
        public void Rebuild() => isStale = world != null;

        World Build()
        {
            var colliders = Every<Collider>().Where(IsFixed);
            var level = colliders.SelectMany(it => Colliders.Shapes(it).Select(shape => Placed(shape, it))).ToArray();
            var tracker = new TrackerSettings { Memory = Memory, Awareness = (Rise, Decay, HalfDistance),
                Levels = Levels };
            var made = new World(level, new SceneSettings { Handedness = Handedness.Left }, tracker);
            made.Gained += (sensor, target) => Of(sensor, target)?.Gained.Invoke(Of(target));
            made.Lost += (sensor, target) => Of(sensor, target)?.Lost.Invoke(Of(target));
            made.Forgotten += (sensor, target) => Of(sensor, target)?.Forgotten.Invoke(Of(target));
            made.Rose += (sensor, target, index) => Of(sensor, target)?.Rose.Invoke(Of(target), index);
            made.Fell += (sensor, target, index) => Of(sensor, target)?.Fell.Invoke(Of(target), index);
            made.Heard += (sensor, heard) => Of(sensor)?.Heard.Invoke(heard.ApparentOrigin.ToUnity(), heard);
            made.Warned += (warning, member) => Debug.LogWarning($"crowdsense: {warning}", member?.Tag as Object);
            return made;
        }

        #if UNITY_6000_4_OR_NEWER
        static T[] Every<T>() where T : Object => FindObjectsByType<T>();
#else
        static T[] Every<T>() where T : Object => FindObjectsByType<T>(FindObjectsSortMode.InstanceID);
#endif

        bool IsFixed(Collider it) =>
            Colliders.IsSolid(it) && (Level.value >> it.gameObject.layer & 1) != 0 && !Colliders.Pose.Of(it).IsPoint
                && !MayMove(it);

        static bool MayMove(Collider it) =>
            it.attachedRigidbody || it.attachedArticulationBody || it.GetComponentInParent<CrowdsenseMember>();

        static Occluder Placed(Occluder shape, Collider collider)
        {
            shape.Placement = Colliders.Pose.Of(collider).Placement;
            return shape;
        }

        /// <summary>Null if it has been destroyed.</summary>
        static CrowdsenseSensor Of(Sensor sensor) => sensor.Tag is CrowdsenseSensor it && it ? it : null;

        static CrowdsenseTarget Of(Target target) => target.Tag as CrowdsenseTarget;

        /// <summary>Null too for a target that a script has added to the library's world itself.</summary>
        static CrowdsenseSensor Of(Sensor sensor, Target target) => target.Tag is CrowdsenseTarget ? Of(sensor) : null;

        void Close()
        {
            foreach (var member in CrowdsenseMember.All) member.Quit();
            var closing = world;
            (world, isStale) = (null, false);
            noises.Clear();
            closing?.Dispose();
        }

        // Unity also calls this before it reloads scripts, so no thread outlives them.
        void OnDisable()
        {
            if (current != this) return;
            Close();
            current = null;
        }

        void Update() => world?.CompleteTick();

        void LateUpdate()
        {
            if (Current != this) return;
            var unheard = Array.Empty<(Vector3, float, uint, CrowdsenseTarget)>();
            if (isStale)
            {
                foreach (var member in CrowdsenseMember.All) member.Quit();
                world.Tick(0);
                unheard = noises.ToArray();
                Close();
                // A handler may have disabled it.
                if (Current != this) return;
            }
            try
            {
                World.Routes = Routes;
            }
            catch (CrowdsenseException refusal)
            {
                Debug.LogError($"crowdsense: the world is disabled: {refusal.Message}", this);
                enabled = false;
                return;
            }
            foreach (var member in CrowdsenseMember.All) member.Sync(World);
            foreach (var member in CrowdsenseMember.All) member.AfterSync();
            foreach (var (position, radius, kind, source) in unheard) ApplyNoise(position, radius, kind, source);
            noises.Clear();
            if (InBackground) World.BeginTick(Time.deltaTime);
            else World.Tick(Time.deltaTime);
        }
    }
}
