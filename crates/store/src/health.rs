//! Which of our lasting files cannot be read.

use std::path::Path;

use crate::archive::Switch;
use crate::record;
use crate::setups::Register;
use crate::silence::Silence;
use crate::windows::ReportedWindows;

/// A line for each file in the `data` folder that cannot be read now, or was set aside for that.
pub fn unreadable_files(data: &Path) -> Vec<String> {
    let windows = ReportedWindows::in_folder(data);
    let mut tried =
        vec![(Silence::path(data), Silence::try_read(data).err()), (windows.path().to_owned(), windows.read().err())];
    tried.push((Switch::path(data), Switch::try_read(data).err()));
    let registers = [Register::of_changed(data), Register::without_carry(data), Register::of_new_folders(data)];
    tried.extend(registers.map(|register| (register.path().to_owned(), register.read().err())));

    let in_place =
        tried.into_iter().filter_map(|(path, why)| Some(format!("{} cannot be read ({})", path.display(), why?)));
    let aside = record::set_aside_in(data).into_iter().map(|path| format!("{} was set aside", path.display()));
    in_place.chain(aside).collect()
}
