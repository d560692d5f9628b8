//! Pairs grouped by their first member.

/// For each key, its values in the order they came.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Grouped {
    ends: Vec<usize>,
    values: Vec<u32>,
}

impl Grouped {
    /// Regroups from `[key, value]` pairs, whose keys are below `keys`.
    pub fn fill(&mut self, keys: usize, pairs: impl Iterator<Item = [u32; 2]> + Clone) {
        self.ends.clear();
        self.ends.resize(keys, 0);
        pairs.clone().for_each(|[key, _]| self.ends[key as usize] += 1);
        let total = self.ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        self.values.resize(total, 0);
        pairs.for_each(|[key, value]| {
            let end = &mut self.ends[key as usize];
            self.values[*end] = value;
            *end += 1;
        });
    }

    /// Regroups from a slice of pairs, at no cost if it is empty.
    pub fn fill_sparse(&mut self, keys: usize, pairs: &[[u32; 2]]) {
        self.fill(if pairs.is_empty() { 0 } else { keys }, pairs.iter().copied());
    }

    pub fn keys(&self) -> usize {
        self.ends.len()
    }

    /// The values of `key`: none if it is past the last key.
    #[inline]
    pub fn get(&self, key: usize) -> &[u32] {
        let Some(&end) = self.ends.get(key) else { return &[] };
        &self.values[key.checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }
}
