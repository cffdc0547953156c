//! `rearview film`, writing an animated PNG or a folder of frames. `sound.rs` tests WAV output.

use std::{fs::File, io::BufReader};

use crate::cli_fixture::{CliFixture, project_path};

#[test]
fn a_film_has_the_requested_frames_and_each_differs_from_the_last() {
    let cli = CliFixture::new();
    let scenario = project_path("tests/scenarios/straight.scenario.toml");
    let film = |out: &str| {
        cli.ok(&[
            "film", &scenario, "--out", out, "--from", "5", "--to", "6", "--fps", "4", "--size",
            "160x90",
        ])
    };
    film("clip.png");
    film("frames");
    let file = BufReader::new(File::open(cli.path("clip.png")).unwrap());
    let mut clip = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(clip.info().animation_control.unwrap().num_frames, 4);
    let mut previous = Vec::new();
    for frame in 0..4 {
        let mut pixels = vec![0; 160 * 90 * 3];
        clip.next_frame(&mut pixels).unwrap();
        let frame_file = image::open(cli.path(&format!("frames/frame-0000{frame}.png"))).unwrap();
        assert!(pixels == frame_file.into_rgb8().into_raw());
        assert!(pixels != previous);
        previous = pixels;
    }

    // A shorter film removes the extra frames of the earlier one.
    cli.ok(&["film", &scenario, "--out", "frames", "--to", "0.5", "--fps", "4", "--size", "16x9"]);
    assert_eq!(std::fs::read_dir(cli.path("frames")).unwrap().count(), 2);

    // A wrong file extension, or a start after the end of the run, is refused.
    assert!(cli.fails(&["shot", &scenario, "--at", "0", "--out", "level.toml"]).contains(".png"));
    assert!(
        cli.fails(&["film", &scenario, "--out", "late.png", "--from", "9"])
            .contains("ends at 8.00 s")
    );
    assert!(cli.fails(&["film", &scenario, "--out", "clip.mp4"]).contains(".wav"));
}
