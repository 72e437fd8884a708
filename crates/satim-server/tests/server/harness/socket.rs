use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::Server;

impl Server {
    /// A connection that has sent this much, for what no HTTP client would do.
    pub(crate) async fn connect(&self, sent: &str) -> TcpStream {
        let mut socket = TcpStream::connect(self.url.trim_start_matches("http://"))
            .await
            .expect("a connection");
        socket
            .write_all(sent.as_bytes())
            .await
            .expect("an open connection");
        socket
    }
}

/// All that the server says before it hangs up.
pub(crate) async fn until_closed(mut socket: TcpStream) -> String {
    let mut said = Vec::new();
    let reading = tokio::time::timeout(
        std::time::Duration::from_secs(120),
        socket.read_to_end(&mut said),
    );
    // A reset is one way to hang up.
    drop(reading.await.expect("the server hangs up"));
    String::from_utf8_lossy(&said).into()
}
