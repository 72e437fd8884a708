//! `[[operators]]`, `satim hash-password`, and the login that `satim dev` prints.

use std::fs::File;

use testkit::TestDatabase;

use super::tab::{Tab, assert_says};
use super::{FULL, PASSWORD, operator, quick_hash};
use crate::harness::{Folder, text};

/// What the command prints, or else its complaint.
async fn hash_password(input: impl AsRef<[u8]>) -> Result<String, String> {
    let folder = Folder::empty();
    let file = File::open(folder.write("password.txt", input)).unwrap();
    let output = folder
        .command(&["hash-password"])
        .stdin(file)
        .output()
        .await
        .unwrap();
    let printed = |bytes| String::from_utf8(bytes).unwrap().trim().to_owned();
    if output.status.success() {
        Ok(printed(output.stdout))
    } else {
        Err(printed(output.stderr))
    }
}

#[tokio::test]
async fn a_hash_opens_the_console_however_its_password_was_saved() {
    let password = "كلمة سرّ très longue";
    let utf_16 = format!("\u{feff}{password}\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved: [Vec<u8>; 4] = [
        password.into(),
        format!("{password}\n").into(),
        format!("\u{feff}{password} \r\n").into(),
        utf_16,
    ];
    let mut settings = String::new();
    for (n, input) in saved.iter().enumerate() {
        let hash = hash_password(input).await.unwrap();
        assert!(
            hash.starts_with("$argon2id$") && !settings.contains(&hash),
            "{hash}"
        );
        settings += &operator(&n.to_string(), &hash, "full");
    }
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database).with(&settings);
    let server = folder.serve().await;
    for n in 0..saved.len() {
        assert_eq!(
            Tab::new(&server)
                .log_in(&n.to_string(), password)
                .await
                .status,
            303,
            "{n}"
        );
    }
}

#[tokio::test]
async fn a_password_that_could_not_serve_is_refused() {
    let endless = "é".repeat(100_000);
    let inputs: [(&[u8], _); 5] = [
        (b"", "10 to 256 characters"),
        (b"short\n", "10 to 256 characters"),
        (endless.as_bytes(), "10 to 256 characters"),
        (b"a first line\nand a second", "one line"),
        (b"saved as Latin-1: \xe9", "UTF-8"),
    ];
    for (input, cause) in inputs {
        assert_says(&hash_password(input).await.unwrap_err(), cause);
    }
}

#[tokio::test]
async fn a_faulty_operator_is_refused_at_start_with_its_cause() {
    let (database, hash) = (TestDatabase::sqlite(), quick_hash(PASSWORD));
    let (cut, _) = hash.rsplit_once('$').unwrap();
    for (settings, cause) in [
        (
            operator(FULL, PASSWORD, "full"),
            "operators[0].password_hash: must be a whole Argon2 hash",
        ),
        (operator(FULL, cut, "full"), "must be a whole Argon2 hash"),
        (
            operator(FULL, &hash.replace("m=64", "m=4000000"), "full"),
            "MAX_HASH_MEMORY_KIB",
        ),
        (
            operator(FULL, &hash, "admin"),
            "`read-only`, `full`, `owner`, `administrator`",
        ),
        (operator(" ", &hash, "full"), "operators[0].name"),
        (operator("API", &hash, "full"), "the holder of an API key"),
        (
            operator("a", &hash, "full") + &operator("A", &hash, "full"),
            "given twice",
        ),
    ] {
        let ran = Folder::new(&database).with(&settings).run(&["serve"]).await;
        assert_says(&ran.stderr, cause);
        assert!(ran.code == 1 && !ran.stderr.contains(PASSWORD), "{ran:?}");
    }
}

#[tokio::test]
async fn with_no_operator_the_login_page_says_how_to_add_one() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database);
    let server = folder.serve().await;
    let refused = Tab::new(&server).log_in("", "").await;
    assert_eq!(refused.status, 403);
    assert_says(&refused.text(), "satim hash-password");
}

#[tokio::test]
async fn the_login_that_dev_prints_opens_its_console() {
    let folder = Folder::empty();
    let (server, facts) = folder.dev(&[]).await;
    assert_eq!(facts["console_url"], format!("{}/console", server.url));
    let tab = Tab::new(&server);
    let reply = tab
        .log_in(
            text(&facts, "console_user"),
            text(&facts, "console_password"),
        )
        .await;
    assert_says(&tab.follow(reply).await, "commande-");
}
