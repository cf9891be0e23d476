// Work that only takes time, for --gpu-load. The instance's index is the number of rounds for each pixel.

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) rounds: u32,
}

// One triangle that covers the target.
@vertex
fn corner(@builtin(vertex_index) index: u32, @builtin(instance_index) rounds: u32) -> Corner {
    let position = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Corner(vec4f(position, 0.0, 1.0), rounds);
}

// Each round needs the last, and the pixel needs them all, so no compiler can leave any out.
@fragment
fn work(in: Corner) -> @location(0) vec4f {
    var value = fract(in.position.xyxy * vec4f(0.11, 0.13, 0.17, 0.19));
    for (var done = 0u; done < in.rounds; done++) {
        value = fract(value * value.yzwx * 3.7 + 0.3);
    }
    return value;
}
