/// Who runs this command, as far as the environment tells. It is a record, not a proof.
pub(super) fn name() -> String {
    let is_plain =
        |user: &String| (1..=32).contains(&user.len()) && !user.contains(char::is_control);
    let mut users = ["SUDO_USER", "USER", "USERNAME"].into_iter();
    match users.find_map(|variable| std::env::var(variable).ok().filter(is_plain)) {
        Some(user) => format!("{user} (command line)"),
        None => "command line".into(),
    }
}
