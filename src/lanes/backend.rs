//! Choosing the instruction set at run time.

use std::fmt;

/// An instruction set for the kernels. All give the same results, in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Eight lanes of whatever the build targets: SSE2, NEON or WebAssembly SIMD.
    Portable,
    /// Eight lanes of AVX2 and FMA.
    Avx2,
    /// Sixteen lanes of AVX-512.
    Avx512,
}

impl Backend {
    /// The back ends that this processor runs, slowest first. An engine starts with the last.
    pub fn available() -> impl Iterator<Item = Backend> {
        [Self::Portable, Self::Avx2, Self::Avx512].into_iter().filter(|backend| backend.runs_here())
    }

    /// Its name in lower case: `portable`, `avx2` or `avx512`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    fn runs_here(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        use std::is_x86_feature_detected as has;
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => has!("avx2") && has!("fma") && has!("popcnt") && has!("bmi1") && has!("bmi2"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Self::Avx2.runs_here() && has!("avx512f") && has!("avx512dq") && has!("avx512vl"),
            #[cfg(not(target_arch = "x86_64"))]
            _ => false,
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A back end that this processor is known to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Supported(Backend);

impl Supported {
    pub fn new(backend: Backend) -> Option<Self> {
        backend.runs_here().then_some(Self(backend))
    }

    pub fn get(self) -> Backend {
        self.0
    }
}

impl Default for Supported {
    fn default() -> Self {
        Self(Backend::available().last().unwrap_or(Backend::Portable))
    }
}

/// Evaluates `$body` with `$lanes` standing for the lanes of a [`Supported`] back end. The x86 back ends' safety
/// rests on nothing else naming their types.
macro_rules! dispatch {
    ($backend:expr, $lanes:ident => $body:expr) => {
        match $crate::lanes::Supported::get($backend) {
            #[cfg(target_arch = "x86_64")]
            $crate::lanes::Backend::Avx512 => {
                type $lanes = $crate::lanes::avx512::Avx512;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::lanes::Backend::Avx2 => {
                type $lanes = $crate::lanes::avx2::Avx2;
                $body
            }
            _ => {
                type $lanes = $crate::lanes::portable::Portable;
                $body
            }
        }
    };
}
pub(crate) use dispatch;
