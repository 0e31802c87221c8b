//! Indexes into the simulation's tables. A deleted thing keeps its slot, so an id never changes its meaning.

macro_rules! ids {
    ($($(#[$meta:meta])* $name:ident($type:ty);)+) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $type);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as $type)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl<T> std::ops::Index<$name> for Vec<T> {
            type Output = T;
            #[inline(always)]
            fn index(&self, id: $name) -> &T {
                &self.as_slice()[id.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for Vec<T> {
            #[inline(always)]
            fn index_mut(&mut self, id: $name) -> &mut T {
                &mut self.as_mut_slice()[id.index()]
            }
        }
    )+};
}

ids! {
    BrokerId(u8);
    TopicId(u16);
    /// Numbered through all topics, unlike a partition's number within its topic.
    PartitionId(u16);
    ProducerId(u8);
    GroupId(u8);
    /// Numbered within its group.
    ConsumerId(u16);
    KeyId(u32);
}

/// A value for each partition that has been written to. Others read as the default, and cost a pointer.
#[derive(Clone, Debug, Default)]
pub struct ByPartition<T> {
    slots: Vec<Option<Box<T>>>,
    filled: usize,
    default: T,
}

impl<T> ByPartition<T> {
    #[inline]
    pub fn get(&self, id: PartitionId) -> Option<&T> {
        self.slots.get(id.index())?.as_deref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (PartitionId, &T)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((PartitionId::new(index), slot.as_deref()?)))
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.slots.iter_mut().flatten().map(Box::as_mut)
    }

    pub fn remove(&mut self, id: PartitionId) {
        self.filled -= usize::from(self.slots.get_mut(id.index()).and_then(Option::take).is_some());
    }

    pub fn footprint(&self) -> usize {
        size_of_val(&self.slots[..]) + self.filled * size_of::<T>()
    }
}

impl<T> std::ops::Index<PartitionId> for ByPartition<T> {
    type Output = T;
    #[inline]
    fn index(&self, id: PartitionId) -> &T {
        self.get(id).unwrap_or(&self.default)
    }
}

impl<T: Default> std::ops::IndexMut<PartitionId> for ByPartition<T> {
    #[inline]
    fn index_mut(&mut self, id: PartitionId) -> &mut T {
        if self.slots.len() <= id.index() {
            self.slots.resize_with(id.index() + 1, || None);
        }
        self.slots[id].get_or_insert_with(|| {
            self.filled += 1;
            Box::default()
        })
    }
}
