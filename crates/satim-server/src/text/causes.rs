/// An error and its causes, on one line.
pub(crate) fn with_causes(error: &anyhow::Error) -> String {
    let mut parts = Vec::new();
    for cause in error.chain() {
        parts.push(cause.to_string());
        // Its own text already includes its source.
        if cause.is::<satim_payments::Error>() {
            break;
        }
    }
    parts.join(": ")
}
