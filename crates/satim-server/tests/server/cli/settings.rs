//! The settings file, as people write and save it.

use satim_simulator::Simulator;

use super::{account_at, assert_says, run};
use crate::harness::{API_KEY, Folder, Server};

const REGISTER: &str = "gateway register --amount 1500 --return-url https://example.dz";

#[tokio::test]
async fn init_writes_settings_that_pass_and_overwrites_nothing() {
    let gateway = Simulator::start().await.unwrap();
    let folder = Folder::empty();
    assert_says(
        &run(&folder, "init", 0).await.stdout,
        &[
            "points at the simulator",
            "`satim simulator`",
            "Remove gateway.base_url",
        ],
    );
    assert_says(
        &run(&folder, "init --config other.toml", 0).await.stdout,
        &[r#"`satim check --config "other.toml"`"#],
    );
    let read = || std::fs::read_to_string(folder.path().join("satim.toml")).unwrap();
    let written = read();
    assert_says(&run(&folder, "init", 1).await.stderr, &["exists already"]);
    assert_eq!(read(), written);

    let mut settings: toml::Table = written.parse().unwrap();
    settings["gateway"]["base_url"] = gateway.base_url().into();
    folder.write("satim.toml", settings.to_string());
    run(&folder, "check", 0).await;
}

#[tokio::test]
async fn files_saved_on_windows_work() {
    let gateway = Simulator::start().await.unwrap();
    let folder = account_at(&gateway.base_url())
        .with("gateway.password = { file = 'password.txt' }\nshop.name = 'مكتبة été'");
    let settings = std::fs::read_to_string(folder.path().join("satim.toml")).unwrap();
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        folder.write(
            "satim.toml",
            encode(&format!("\u{feff}{}", settings.replace('\n', "\r\n"))),
        );
        folder.write(
            "password.txt",
            encode(&format!("\u{feff}{}\r\n", satim_simulator::PASSWORD)),
        );
        run(&folder, REGISTER, 0).await;
    }
    folder.write(
        "satim.toml",
        b"environment = 'test'\r\nshop.name = '\xe9t\xe9'\r\n",
    );
    assert_says(
        &run(&folder, "serve", 1).await.stderr,
        &["save it as UTF-8"],
    );
}

#[tokio::test]
async fn a_bad_setting_is_named_with_its_line_and_no_secret() {
    let folder = Folder::empty();
    for (lines, parts) in [
        ("lisen = '127.0.0.1:0'", ["line 3", "lisen"]),
        (
            r#"database = "C:\satim\satim.db""#,
            ["line 3", "single quotes"],
        ),
        ("app =\u{a0}'shop'", ["line 3", "no-break space"]),
        ("app = “shop”", ["line 3", "curly quote"]),
        ("listen = 'localhost'", ["line 3", "listen"]),
        ("[jobs]\nlease = 30", ["line 4: jobs.lease", "\"30s\""]),
        (
            "[checkout]\n\ncaptcha = 'no'",
            ["line 5: checkout.captcha", "boolean"],
        ),
        (
            "[gateway]\nusername = 'u'\npasword = 'hunter2'",
            ["line 5", "pasword"],
        ),
        (
            "[gateway]\nusername = 'u'\npassword = 'hunter2'",
            ["line 3: gateway", "terminal_id"],
        ),
        ("[gateway]\npassword = hunter2", ["line 4", "quote"]),
        (
            "api_keys = [{ env = 'SATIM_TEST_UNSET' }]",
            ["line 3: api_keys", "SATIM_TEST_UNSET is not set"],
        ),
        (
            "api_keys = [{ value = 'hunter2', expires = 2027-01-15T08:00:00 }]",
            ["line 3: api_keys", "offset"],
        ),
        (
            "[[webhooks]]\nname = 'shop'\nsecret = 'hunter2'",
            ["line 5: webhooks[0]", "secret"],
        ),
        (
            "mail = 'smtp://shop:hunter2@example.dz'",
            ["line 3: mail", "string, expected a table"],
        ),
        (
            "[[sources]]\nreread.headers = 'Authorization: hunter2, expected '",
            ["line 4: sources[0].reread.headers", "expected a table"],
        ),
        ("operators = 'a:hunter2'", ["operators", "expected a list"]),
        (
            "api_keys = [{ env = 'hunter2' }]",
            ["line 3: api_keys", "environment variable"],
        ),
    ] {
        folder.write(
            "satim.toml",
            format!("# The shop\r\nenvironment = 'test'\r\n{lines}"),
        );
        let error = run(&folder, "payments list", 1).await.stderr;
        assert_says(&error, &parts);
        assert!(!error.contains("hunter2"), "{error}");
    }
    folder.write("satim.toml", "app = 'shop'");
    assert_says(
        &run(&folder, "payments list", 1).await.stderr,
        &["missing field `environment`"],
    );
}

#[tokio::test]
async fn another_programs_connection_string_is_not_taken_for_a_file() {
    for location in [
        "host=/run/postgresql dbname=shop",
        "Host=127.0.0.1;Password=hunter2",
        "shop:hunter2@127.0.0.1/shop",
        "postgres:/shop:hunter2@127.0.0.1/shop",
        "jdbc:postgresql://127.0.0.1/shop?password=hunter2",
        "sqlite://satim.db",
        "file:satim.db",
        ":memory:",
    ] {
        let folder =
            Folder::empty().with(&format!("environment = 'test'\ndatabase = '{location}'"));
        let report = run(&folder, "check", 1).await.stdout;
        assert_says(&report, &["database: must be the path of a SQLite file"]);
        assert!(!report.contains("hunter2"), "{report}");
    }
}

#[tokio::test]
async fn live_refuses_to_start_with_settings_meant_for_tests() {
    let gateway = Simulator::start().await.unwrap();
    let folder = account_at(&gateway.base_url()).with(
        "environment = 'live'
         listen = '127.0.0.1:0'
         api_keys = ['short']
         allow_private_urls = true
         checkout.captcha = false
         gateway = { settling_period = '59s', poll_interval = '50ms' }
         mail = { from = 'a@example.dz', directory = 'mail' }",
    );
    let keys = [
        "public_url",
        "api_keys",
        "allow_private_urls",
        "checkout.captcha",
        "gateway.base_url",
        "gateway.terminal_id",
        "gateway.settling_period",
        "gateway.poll_interval",
        "mail.directory",
    ];
    assert_says(&run(&folder, "serve", 1).await.stderr, &keys);
    assert!(!folder.path().join("satim.db").exists());
}

#[tokio::test]
async fn paths_are_relative_to_the_file_and_secrets_may_come_from_the_environment() {
    let home = Folder::empty()
        .with("environment = 'test'\nlisten = '127.0.0.1:0'\napi_keys = [{ env = 'SHOP_KEY' }]");
    let elsewhere = Folder::empty();
    let mut command = elsewhere.command(&[
        "serve",
        "--config",
        home.path().join("satim.toml").to_str().unwrap(),
    ]);
    command.env("SHOP_KEY", API_KEY);
    assert_eq!(
        Server::start(command).await.get("/v1/events").await.status,
        200
    );
    assert!(home.path().join("satim.db").exists());
}
