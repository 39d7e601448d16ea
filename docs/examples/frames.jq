# zcat FILE | jq -c -f frames.jq
# Prints every frame of a dump as [thread, method, offset, values...]. In a packed frame, a
# floating-point value, or a long that jq would round, is null.

def distances:
  [ foreach explode[] as $digit ({};
      { code: ((if .ended then 0 else .code // 0 end) * 32 + $digit - (if $digit < 94 then 48 else 94 end)),
        ended: ($digit < 94) };
      select(.ended).code
      | if . >= pow(2; 53) then nan elif . % 2 == 0 then . / 2 else -(. + 1) / 2 end) ];

def advance($distance): (.step + $distance) as $step | {$step, last: (.last + $step)};

def unpacked:
  (.packed | distances) as $distances
  | [.sites[] | .slots + .operands | gsub("[-^]"; "") | split("")] as $tags
  | foreach range(.count) as $_ ({next: 0};
      .next as $at
      | .index |= advance($distances[$at])
      | .index.last as $site
      | ($tags[$site] | length) as $count
      | reduce range($count) as $i (.; .columns[$site][$i] |= advance($distances[$at + 1 + $i]))
      | .next += 1 + $count;
      .index.last as $site
      | [$site, (range($tags[$site] | length) as $i
                 | .columns[$site][$i].last
                 | if ($tags[$site][$i] | IN("F", "D")) or fabs >= pow(2; 53) then null else . end)]);

select(.record == "frames")
| . as {$thread, $sites}
| if .packed then unpacked else .frames[] end
| [$thread, $sites[.[0]].name, $sites[.[0]].bci] + .[1:]
