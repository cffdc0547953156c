//! `rearview film`, for pictures.

use std::{fs::File, io::BufReader};

use crate::cli_fixture::{CliFixture, project};

#[test]
fn a_film_has_the_frames_asked_for_and_they_move() {
    let (cli, run) = (CliFixture::new(), project("tests/scenarios/straight.scenario.toml"));
    let film = |out: &str| {
        cli.ok(&[
            "film", &run, "--out", out, "--from", "5", "--to", "6", "--fps", "4", "--size",
            "160x90",
        ])
    };
    film("clip.png");
    film("frames");
    let mut clip = png::Decoder::new(BufReader::new(File::open(cli.path("clip.png")).unwrap()))
        .read_info()
        .unwrap();
    assert_eq!(clip.info().animation_control.unwrap().num_frames, 4);
    let mut last = Vec::new();
    for frame in 0..4 {
        let mut pixels = vec![0; 160 * 90 * 3];
        clip.next_frame(&mut pixels).unwrap();
        assert!(
            pixels
                == image::open(cli.path(&format!("frames/frame-0000{frame}.png")))
                    .unwrap()
                    .into_rgb8()
                    .into_raw()
        );
        assert!(pixels != last);
        last = pixels;
    }
    cli.ok(&["film", &run, "--out", "frames", "--to", "0.5", "--fps", "4", "--size", "16x9"]);
    assert_eq!(std::fs::read_dir(cli.path("frames")).unwrap().count(), 2);
    assert!(cli.fails(&["shot", &run, "--at", "0", "--out", "level.toml"]).contains(".png"));
    assert!(
        cli.fails(&["film", &run, "--out", "late.png", "--from", "9"]).contains("ends at 8.00 s")
    );
    assert!(cli.fails(&["film", &run, "--out", "clip.mp4"]).contains(".wav"));
}
