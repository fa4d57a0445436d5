#!/bin/sh
# Writes a first corpus for both fuzz targets. Usage: fuzz/seed.sh path/to/filterlab
set -eu
filterlab=${1:?give the path of a filterlab binary}
corpus=$(dirname "$0")/corpus
mkdir -p "$corpus/key_file" "$corpus/filter_file"

for filter in bloom counting-bloom split-block scalable-bloom cuckoo windowed-cuckoo xor fuse ribbon wide-block breadcrumb; do
    for keys in 1 40 900; do
        seq "$keys" | "$filterlab" build --filter "$filter" --out "$corpus/filter_file/$filter-$keys" >/dev/null 2>&1
    done
done
cp "$(dirname "$0")"/../crates/filters/tests/golden/2/*.filter "$corpus/filter_file"

# The first three bytes leave the format and the column to the reader.
key_file() { { printf '\177\000\002'; cat; } >"$corpus/key_file/$1"; }
list='# note\r\nhttps://a.com/x,y\r\r\n#tag\r b.org\302\240\n'
printf "$list" | key_file list
printf "$list" | gzip | key_file gzip
printf '\050\265\057\375\000\000\061\000\000a.com\n' | key_file zstd
printf '\377\376a\000.\000i\000o\000\r\000\n\000' | key_file utf16
printf '\357\273\277Title\n\nrank,url,note\n1,https://a.com/,"x\n""y"""\n2, "b.org",\n' | key_file csv
printf 'site\thits\na.com\t1\nb.org\t2\n' | key_file tsv
printf '{"id":1,"url":"https:\\/\\/a.com"}\n{"url":null,"x":[{}]}\n' | key_file jsonl
printf '127.0.0.1 localhost\nfe80::1%%lo0 x\n0.0.0.0 a.com b.org # why\n' | key_file hosts
