# From the repository's root: docker build -f deploy/Dockerfile -t skillwright .
ARG GO_IMAGE=golang:1.26

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY contracts contracts
COPY libs libs
COPY services services
COPY cmd cmd
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags="-s -w -X main.stamped=$VERSION" -o /out/usr/bin/ ./cmd/skillwright \
 && install -D -m 644 -t /out/etc/ssl/certs /etc/ssl/certs/ca-certificates.crt \
 && mkdir /empty

FROM scratch
COPY --from=build /out /
COPY --from=build --chown=65532:65532 /empty /data
COPY --from=build --chown=65532:65532 /empty /tmp
USER 65532:65532
# Loopback would be out of reach from outside the container. The gateway still needs its token.
ENV SKILLWRIGHT_HOME=/data SKILLWRIGHT_LISTEN=:7480 SKILLWRIGHT_MONITOR=:9464
EXPOSE 7480 9464
HEALTHCHECK --interval=5s --start-period=1m CMD ["/usr/bin/skillwright", "health"]
ENTRYPOINT ["/usr/bin/skillwright"]
CMD ["up"]
