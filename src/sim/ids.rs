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
