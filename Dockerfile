# docker build -t limn .                       (add --build-arg VIDEO=ffmpeg for video)
# docker run --rm --read-only --user "$(id -u)" -v "$PWD:/work" limn model.glb
ARG BASE=debian:12-slim

FROM ${BASE} AS build
COPY scripts/install-packages /src/scripts/
RUN /src/scripts/install-packages build deb
COPY . /src
RUN /src/scripts/build package

FROM ${BASE}
ARG VIDEO=
COPY --from=build /src/build/limn_*.deb /tmp/
RUN apt-get update && apt-get install -y --no-install-recommends /tmp/limn_*.deb ${VIDEO} && rm -rf /var/lib/apt/lists/* /tmp/*.deb
# The root may be read-only. To keep compiled shaders, mount a volume and set MESA_SHADER_CACHE_DIR and this to false.
ENV MESA_SHADER_CACHE_DISABLE=true
USER 65534
WORKDIR /work
ENTRYPOINT ["limn"]
