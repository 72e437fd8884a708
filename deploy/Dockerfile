# docker build --file deploy/Dockerfile --tag satim .
# docker run --stop-timeout 90 --publish 127.0.0.1:8080:8080 \
#   --volume ./satim.toml:/etc/satim/satim.toml:ro --volume satim:/var/lib/satim satim
# In the settings: listen = "0.0.0.0:8080" and database = "/var/lib/satim/satim.db"
# `satim init` writes a file that only its owner can read, so: chown 10001 satim.toml
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 --create-home --home-dir /var/lib/satim satim
COPY --from=build /source/target/release/satim /usr/local/bin/
COPY LICENSE-APACHE LICENSE-MIT crates/satim-receipt/fonts/OFL.txt /usr/share/doc/satim/
USER satim
WORKDIR /var/lib/satim
VOLUME /var/lib/satim
EXPOSE 8080
ENTRYPOINT ["satim", "--config", "/etc/satim/satim.toml"]
CMD ["serve"]
