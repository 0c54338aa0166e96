#!/usr/bin/env bash
# Runs build/mien against the kernel's own V4L2 test driver, vivid, in QEMU. x86-64 only. Run ./run build first.
# The virtual machine has no network, and sees this machine's files read-only.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
# shellcheck source=scripts/install_packages.sh
source "$root/scripts/install_packages.sh"
install_packages busybox-static cpio kmod qemu-system-x86 v4l-utils
mkdir -p "$root/build-vivid"
cd "$root/build-vivid"

if [[ ! -d kernel ]]; then
    apt-get download "$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ { print $2 }')"
    dpkg-deb --extract linux-image-*.deb kernel
fi
version=$(basename kernel/lib/modules/*)
depmod --basedir kernel "$version"
rm -rf initramfs
mkdir -p initramfs/{bin,host,modules}
cp /bin/busybox initramfs/bin/
modules=$(modprobe --dirname kernel --set-version "$version" --show-depends --all virtio_pci 9pnet_virtio 9p vivid |
    awk '$1 == "insmod" && !seen[$2]++ { print $2 }')
xargs cp -t initramfs/modules <<<"$modules"

cat >initramfs/init <<INIT
#!/bin/busybox sh
/bin/busybox --install -s /bin
for module in $(xargs -n1 basename <<<"$modules" | xargs); do insmod /modules/\$module; done
mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 host /host
mount -t proc proc /host/proc
mount -t sysfs sys /host/sys
mount -t devtmpfs dev /host/dev
mount -t tmpfs run /host/run
HOME=/run PATH=/usr/bin:/bin chroot /host bash "$root/tests/vivid_steps.sh" "$root/build/mien"
poweroff -f
INIT
chmod +x initramfs/init
(cd initramfs && find . | cpio --quiet -o -H newc) >initramfs.cpio

timeout 900 qemu-system-x86_64 -cpu Westmere -m 2G -nographic -no-reboot -nic none -kernel "kernel/boot/vmlinuz-$version" \
    -initrd initramfs.cpio -append 'console=ttyS0 loglevel=1 panic=-1' \
    -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap </dev/null | tee console.log
grep -q 'All vivid steps passed' console.log
