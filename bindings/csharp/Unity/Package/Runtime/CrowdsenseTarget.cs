using Crowdsense;
using UnityEngine;

namespace CrowdsenseUnity
{
    /// <summary>Something that sensors may see. Its category is its object's layer.</summary>
    public sealed class CrowdsenseTarget : CrowdsenseMember
    {
        [Tooltip("It is seen when any of these points is. They are in local space.")]
        public Vector3[] Points = { new(0, 1.6f, 0), new(0, 1.1f, 0), new(0, 0.4f, 0) };

        [Tooltip("Nobody sees it while it is hidden.")]
        public bool Hidden;

        [Min(0), Tooltip("An upright capsule that stands on its position, and hides those behind it. With 0 it has none.")]
        public float BodyRadius;

        [Min(0)]
        public float BodyHeight = 1.8f;

        [Min(0), Tooltip("Scales the range at which it is seen.")]
        public float RangeFactor = 1;

        [Min(0), Tooltip("Scales how fast sensors become aware of it.")]
        public float Conspicuity = 1;

        Target target;

        /// <summary>The library's own target. It is null until the first tick, and while this is disabled.</summary>
        public Target Target => World == null ? null : target;

        private protected override void Join(World world)
        {
            if (target?.World != world) (target = world.AddTarget()).Tag = this;
        }

        private protected override void Push()
        {
            int count = Points?.Length ?? 0;
            if (target.Points.Length != count) target.Points = new System.Numerics.Vector3[count];
            for (int i = 0; i < count; i++) target.Points[i] = transform.TransformVector(Points[i]).ToNumerics();
            (target.Position, target.Hidden, target.Category) =
                (transform.position.ToNumerics(), Hidden, 1u << gameObject.layer);
            (target.BodyRadius, target.BodyAbove) = (BodyRadius, BodyRadius > 0 ? BodyHeight : 0);
            (target.RangeFactor, target.Conspicuity) = (RangeFactor, Conspicuity);
        }

        // It keeps its id, so that those who remember it know it again when it is taken out of a pool.
        private protected override void Leave() => (target.Hidden, target.BodyRadius) = (true, 0);

        void OnDestroy() => target?.Remove();

        void OnDrawGizmosSelected()
        {
            Gizmos.color = Color.cyan;
            foreach (var point in Points) Gizmos.DrawWireSphere(transform.TransformPoint(point), 0.08f);
        }
    }
}
