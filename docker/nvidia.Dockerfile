# docker build -t limn-nvidia -f docker/nvidia.Dockerfile docker
# docker run --rm --gpus all --user "$(id -u)" -v "$PWD:/work" limn-nvidia model.glb --device gpu
ARG LIMN=limn
FROM ${LIMN}
# The runtime mounts the driver's libraries only for this capability, and libglvnd finds them only through this file.
# Without either, EGL quietly offers llvmpipe alone.
ENV NVIDIA_DRIVER_CAPABILITIES=graphics,utility
COPY 10_nvidia.json /usr/share/glvnd/egl_vendor.d/
