//! The first three guides, followed as a reader would. Each `sh` block is typed into one shell, and
//! must print the `json` block that follows it.

use std::process::Stdio;

use satim_simulator::cards;
use serde_json::{Deserializer, Value, json};
use testkit::read_file;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, Command};
use url::Url;

use crate::checkout::customer::{Answers, Customer};
use crate::harness::{Folder, Reply, Server, open_tables, text};

const GUIDES: [&str; 3] = ["first-payment", "refund", "review"];
const DEFAULT_URL: &str = "http://127.0.0.1:8080";
const END_OF_OUTPUT: &str = "END OF OUTPUT";

#[tokio::test]
#[ignore = "needs bash, curl and jq"]
async fn the_guides_take_a_payment_refund_it_and_close_a_review() {
    let pages = GUIDES.map(|name| read_file(&format!("docs/guides/{name}.md")));
    let fenced = pages
        .iter()
        .flat_map(|page| page.split("```").skip(1).step_by(2));
    let mut blocks = fenced.map(|block| block.split_once('\n').unwrap());

    let (_, start) = blocks.next().unwrap();
    assert_eq!(start, "cargo run -- dev\n");
    let folder = Folder::empty();
    let (server, facts) = folder.dev(&[]).await;

    let mut terminal = Terminal::open(&folder);
    let (mut typed, mut printed) = (String::new(), String::new());
    for (language, block) in blocks {
        match language {
            "sh" => {
                typed = block.replace(DEFAULT_URL, &server.url);
                printed = terminal.run(&typed).await;
                if let Ok(link) = Url::parse(printed.trim()) {
                    pay(&link, &server, text(&facts, "simulator_url"), &folder).await;
                }
            }
            "json" => assert_eq!(values(&printed), values(block), "{typed}"),
            other => panic!("a block of {other:?} would go unchecked"),
        }
    }
}

fn values(json: &str) -> Vec<Value> {
    Deserializer::from_str(json)
        .into_iter()
        .map(Result::unwrap)
        .collect()
}

/// The step that a reader does in a browser.
async fn pay(link: &Url, server: &Server, simulator: &str, folder: &Folder) {
    let file = folder.path().join(".satim-dev/dev.db");
    let answers = Answers(open_tables(file.to_str().unwrap()).await);
    let customer = Customer {
        server,
        id: String::new(),
        path: link.path().into(),
    };
    let (challenge, answer) = answers.solve(&customer).await;
    let card_page = Url::parse(
        customer
            .submit(&challenge, &answer)
            .await
            .header("location"),
    )
    .unwrap();
    let (_, order) = card_page
        .query_pairs()
        .find(|(name, _)| name == "mdOrder")
        .unwrap();
    let paying = server
        .http
        .post(format!("{simulator}/_simulator/orders/{order}/pay"));
    Reply::to(paying.json(&json!({ "card": cards::ACCEPTED })))
        .await
        .json(200);
    customer.come_back("").await;
}

/// A shell that ends at the first command that fails.
struct Terminal(Child);

impl Terminal {
    fn open(folder: &Folder) -> Self {
        let mut bash = Command::new("bash");
        bash.args(["-euo", "pipefail"])
            .current_dir(folder.path())
            .env("no_proxy", "127.0.0.1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .kill_on_drop(true);
        Self(bash.spawn().unwrap())
    }

    async fn run(&mut self, commands: &str) -> String {
        let input = format!("{commands}\necho; echo {END_OF_OUTPUT}\n");
        let keyboard = self.0.stdin.as_mut().unwrap();
        keyboard.write_all(input.as_bytes()).await.unwrap();
        let mut screen = BufReader::new(self.0.stdout.as_mut().unwrap()).lines();
        let mut printed = String::new();
        while let Some(line) = screen.next_line().await.unwrap() {
            if line == END_OF_OUTPUT {
                return printed;
            }
            printed += &line;
        }
        panic!("this failed:\n{commands}\nafter printing {printed}");
    }
}
