using System.Collections.Generic;
using Crowdsense;
using UnityEngine;
using UnityEngine.Events;

namespace CrowdsenseUnity
{
    /// <summary>Eyes and ears that look along the transform's forward.</summary>
    public sealed class CrowdsenseSensor : CrowdsenseMember
    {
        static readonly List<Target> seen = new();

        [Tooltip("Where the eyes are, in local space.")]
        public Vector3 Eye = new(0, 1.6f, 0);

        [Range(0, 360), Tooltip("The whole angle of the view, from edge to edge.")]
        public float FullFovDegrees = 90;

        [Range(0, 180), Tooltip("The whole angle from top to bottom. With 0 the cone is round.")]
        public float VerticalFullFovDegrees;

        [Min(0)]
        public float Range = 15;

        [Min(0), Tooltip("Within this distance the angle does not matter.")]
        public float Proximity;

        [Tooltip("The layers that block its sight.")]
        public LayerMask Obstacles = ~0;

        [Tooltip("The layers whose targets it notices.")]
        public LayerMask Targets = ~0;

        [Min(0), Tooltip("A noise reaches it as far as their two radii together.")]
        public float HearingRadius;

        public UnityEvent<CrowdsenseTarget> Gained = new(), Lost = new(), Forgotten = new();

        [Tooltip("With the index of one of the world's levels of awareness.")]
        public UnityEvent<CrowdsenseTarget, int> Rose = new(), Fell = new();

        [Tooltip("With the place that the noise seems to come from.")]
        public UnityEvent<Vector3, HeardNoise> Heard = new();

        Sensor sensor;

        /// <summary>
        /// The library's own sensor, with more fields. It is null until the first tick, and while this is disabled.
        /// </summary>
        public Sensor Sensor => World == null ? null : sensor;

        /// <summary>Writes the targets that it has in sight over a list.</summary>
        public void GetVisibleUnits(List<CrowdsenseTarget> visible)
        {
            visible.Clear();
            Sensor?.GetVisibleUnits(seen);
            foreach (var target in seen)
            {
                if (target.Tag is CrowdsenseTarget it && it.Target == target) visible.Add(it);
            }
            seen.Clear();
        }

        /// <summary>Whether it sees a target, where it last saw it, and how aware of it it is.</summary>
        public Contact ContactWith(CrowdsenseTarget target) =>
            Sensor == null || target.Target == null ? default : Sensor.ContactWith(target.Target);

        private protected override void Join(World world) =>
            (sensor = world.AddSensor(FullFovDegrees, Range)).Tag = this;

        private protected override void Push()
        {
            sensor.Position = transform.TransformPoint(Eye).ToNumerics();
            (sensor.Forward, sensor.Up) = (transform.forward.ToNumerics(), transform.up.ToNumerics());
            (sensor.FullFovDegrees, sensor.Range, sensor.Proximity) = (FullFovDegrees, Range, Proximity);
            sensor.VerticalFullFovDegrees = VerticalFullFovDegrees > 0 ? VerticalFullFovDegrees : float.NaN;
            (sensor.Mask, sensor.Filter, sensor.HearingRadius) =
                ((uint)Obstacles.value, (uint)Targets.value, HearingRadius);
        }

        // Its own target may have joined after it, and its parent may change.
        internal override void AfterSync()
        {
            var self = GetComponentInParent<CrowdsenseTarget>();
            sensor.Self = self ? self.Target : null;
        }

        private protected override void Leave() => sensor.Remove();

        void OnDrawGizmosSelected()
        {
            const int Steps = 32;
            Vector3 eye = transform.TransformPoint(Eye), from = eye;
            Gizmos.color = Color.yellow;
            for (int step = 0; step <= Steps; step++)
            {
                var turn = Quaternion.AngleAxis(FullFovDegrees * ((float)step / Steps - 0.5f), transform.up);
                Gizmos.DrawLine(from, from = eye + turn * transform.forward * Range);
            }
            Gizmos.DrawLine(from, eye);

            var visible = new List<CrowdsenseTarget>();
            GetVisibleUnits(visible);
            Gizmos.color = Color.red;
            foreach (var target in visible) Gizmos.DrawLine(eye, target.transform.position);
        }
    }
}
